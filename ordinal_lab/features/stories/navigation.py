"""Moving between steps and stories."""

from ordinal_lab.engine.page import Context
from ordinal_lab.features.stories.attempt import Attempt
from ordinal_lab.features.stories.available import available_stories, find_step
from ordinal_lab.features.stories.homework import assigned_stories, homework_of
from ordinal_lab.features.stories.place import Feedback, Place
from ordinal_lab.features.stories.story import Story
from ordinal_lab.state.parts import State


def attempt_of(context: Context) -> Attempt:
    """Return the student's attempt at the step that the tab is on."""
    story, index = find_step(context.state, context[Place])
    return Attempt(context, story, index)


def go_to(context: Context, name: str, part: int) -> State:
    """Go to step number `part` of the story `name`.

    A presented step starts with its own picture, unless it compares the line of the step before with the optimum.
    A challenge does too, if its picture is the solution that was shown for another step.
    """
    state = context.state.put(context[Place].updated({"lesson": name, "part": part})).set(Place, is_revealed=False)
    attempt = attempt_of(context.at(state))
    if attempt.place.present:
        return state if attempt.step.view == "hand and optimum" else attempt.reset_picture()
    if attempt.step.challenge and attempt.work[Feedback].solution_of not in ("", attempt.step.key):
        return attempt.reset_picture()
    return state


def _reading_order(attempt: Attempt) -> list[Story]:
    """Return the stories that Back and Next lead through. Homework is read in the order in which it was set."""
    if attempt.place.present:
        return [attempt.story]
    stories = available_stories(attempt.work.state)
    assigned = assigned_stories(homework_of(attempt.work.state))
    if attempt.story.name in assigned:
        return [stories[name] for name in assigned if name in stories]
    if attempt.story.is_talk:
        return [attempt.story]
    return [story for story in stories.values() if not story.is_talk]


def neighbour(attempt: Attempt, offset: int) -> tuple[str, int] | None:
    """Return the story's name and the number of the step at `offset` from this one, or None if there is none."""
    places = [(story.name, part) for story in _reading_order(attempt) for part in range(1, len(story.steps) + 1)]
    index = places.index((attempt.story.name, attempt.index + 1)) + offset
    return places[index] if 0 <= index < len(places) else None


def first_assigned_story(state: State) -> str | None:
    """Return the name of the story with which this tab's homework begins, among those that this app has."""
    stories = available_stories(state)
    return next((name for name in assigned_stories(homework_of(state)) if name in stories), None)
