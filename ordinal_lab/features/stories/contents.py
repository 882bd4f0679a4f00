"""The Contents dialog: the stories with the student's progress, their homework and their hand-in."""

from collections.abc import Mapping

from ordinal_core.errors import counted
from ordinal_lab.engine.page import Context
from ordinal_lab.features.stories import hand_in
from ordinal_lab.features.stories.answers import all_answers, answer_to
from ordinal_lab.features.stories.attempt import Attempt
from ordinal_lab.features.stories.available import available_stories
from ordinal_lab.features.stories.homework import Homework, all_homework, assigned_stories, homework_of
from ordinal_lab.features.stories.step_text import Block
from ordinal_lab.features.stories.story import Story
from ordinal_lab.features.stories.student import Student
from ordinal_lab.state.parts import State
from ordinal_lab.text import file_name

_HOMEWORK = "Your homework"
_LESSONS = "Lessons"
_TALKS = "To present"


def _step_state(context: Context, story: Story, index: int) -> str:
    step = story.steps[index]
    if not step.has_task:
        return "no task"
    answer = answer_to(context.state, step.key)
    if answer.since_restart and Attempt(context, story, index).is_solved:
        return "solved"
    return "shown" if answer.has("show answer") or answer.has("show solution") else "open"


def step_states(context: Context, story: Story) -> list[str]:
    """Return for each step whether it is "solved", "shown" or "open", or has "no task"."""
    return [_step_state(context, story, index) for index in range(len(story.steps))]


def _progress_label(context: Context, story: Story) -> str:
    states = step_states(context, story)
    n_tasks = len(states) - states.count("no task")
    n_solved = states.count("solved")
    if n_tasks == 0:
        return ""
    return "✓ complete" if n_solved == n_tasks else f"{n_solved} of {n_tasks} solved"


def _story_entry(context: Context, story: Story, group: str) -> Block:
    return {
        "name": story.name,
        "title": story.title,
        "group": group,
        "progress": "" if group == _TALKS else _progress_label(context, story),
        "isBegun": any(answer_to(context.state, step.key).since_restart for step in story.steps),
    }


def other_homework(state: State) -> list[Homework]:
    """Return the homework, other than this tab's, to which the browser holds answers. The latest comes first."""
    current = homework_of(state)
    others = [homework for homework in reversed(all_homework(state)) if homework != current]
    return [homework for homework in others if hand_in.stored_answers(state, homework)]


def _homework_entry(homework: Homework, stories: Mapping[str, Story]) -> Block:
    titles = [stories[name].title if name in stories else name for name in homework.lessons]
    if homework.exercises:
        titles.append(f"{counted(len(homework.exercises), 'exercise')} with seed {homework.seed}")
    return {"title": " · ".join(titles), "query": homework.query()}


def contents_block(context: Context) -> Block:
    """Return what stage/static/contents.js shows."""
    state = context.state
    stories = available_stories(state)
    homework = homework_of(state)
    assigned = assigned_stories(homework)
    others = [story for story in stories.values() if story.name not in assigned]
    entries = [_story_entry(context, stories[name], _HOMEWORK) for name in assigned if name in stories]
    entries += [_story_entry(context, story, _LESSONS) for story in others if not story.is_talk]
    entries += [_story_entry(context, story, _TALKS) for story in others if story.is_talk]
    name = state[Student].name
    block: Block = {
        "stories": entries,
        "otherHomework": [_homework_entry(each, stories) for each in other_homework(state)],
        "student": name,
        "hasAnswers": bool(all_answers(state)),
    }
    if homework.is_set:
        content = hand_in.write(state, stories).decode()
        block["handIn"] = {"name": f"{file_name('hand-in', name)}.json", "content": content}
    return block
