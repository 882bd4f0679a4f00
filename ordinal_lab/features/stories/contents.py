"""The Contents dialog: the stories with the student's progress, their homework and their hand-in."""

from ordinal_lab.engine.page import Context
from ordinal_lab.features.stories import hand_in
from ordinal_lab.features.stories.answers import answer_to
from ordinal_lab.features.stories.attempt import Attempt
from ordinal_lab.features.stories.available import available_stories
from ordinal_lab.features.stories.homework import assigned_stories, homework_of
from ordinal_lab.features.stories.step_text import Block
from ordinal_lab.features.stories.story import Story
from ordinal_lab.features.stories.student import Student
from ordinal_lab.text import file_name


def step_states(context: Context, story: Story) -> list[str]:
    """Return for each step whether it is "solved", "shown" or "open", or has "no task"."""

    def state(part: int) -> str:
        if not story.steps[part].has_task:
            return "no task"
        answer = answer_to(context.state, story.steps[part].key)
        if answer.since_restart and Attempt(context, story, part).is_solved:
            return "solved"
        return "shown" if answer.has("show answer") or answer.has("show solution") else "open"

    return [state(part) for part in range(len(story.steps))]


def _progress_label(found: list[str]) -> str:
    tasks, solved = len(found) - found.count("no task"), found.count("solved")
    return "" if not tasks else "✓ complete" if solved == tasks else f"{solved} of {tasks} solved"


def contents_block(attempt: Attempt) -> Block:
    context, homework, student = attempt.work, homework_of(attempt.work.state), attempt.work[Student]
    assigned = assigned_stories(homework)
    listed = [
        {
            "name": name,
            "title": story.title,
            "group": "Your homework" if name in assigned else "To present" if story.is_talk else "Lessons",
            "progress": "" if story.is_talk else _progress_label(step_states(context, story)),
            "isBegun": any(answer_to(context.state, step.key).since_restart for step in story.steps),
        }
        for name, story in available_stories(context.state).items()
    ]
    listed.sort(key=lambda each: ("Your homework", "Lessons", "To present").index(each["group"]))
    made: Block = {"stories": listed, "student": student.name}
    if homework.is_set:
        content = hand_in.write(context.state, available_stories(context.state)).decode()
        made["handIn"] = {"name": f"{file_name('hand-in', student.name)}.json", "content": content}
    return made
