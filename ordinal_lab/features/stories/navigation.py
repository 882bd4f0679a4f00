"""Moving between steps and stories."""

from ordinal_lab.engine.page import Context
from ordinal_lab.features.stories.attempt import Attempt
from ordinal_lab.features.stories.available import available_stories, find_step
from ordinal_lab.features.stories.homework import assigned_stories, homework_of
from ordinal_lab.features.stories.place import Feedback, Place
from ordinal_lab.state.parts import State


def attempt_of(context: Context) -> Attempt:
    return Attempt(context, *find_step(context.state, context[Place]))


def go_to(context: Context, name: str, part: int) -> State:
    """Go to a step. A presented one begins as it was written, unless it goes on with the line of the step before.

    So does a challenge whose picture is the solution that was shown for another step.
    """
    state = context.state.put(context[Place].updated({"lesson": name, "part": part})).set(Place, is_revealed=False)
    attempt = attempt_of(context.at(state))
    if attempt.place.present:
        return state if attempt.step.view == "hand and optimum" else attempt.reset_picture()
    if attempt.step.challenge and attempt.work[Feedback].solution_of not in ("", attempt.step.key):
        return attempt.reset_picture()
    return state


def neighbour(attempt: Attempt, by: int) -> tuple[str, int] | None:
    """The step before or after. A reader goes on into the next lesson: of their homework, if this is one of it."""
    context, course = attempt.work, [attempt.story]
    if not (attempt.place.present or attempt.story.is_talk):
        assigned = assigned_stories(homework_of(context.state))
        stories = [story for story in available_stories(context.state).values() if not story.is_talk]
        course = [story for story in stories if story.name in assigned or attempt.story.name not in assigned]
    places = [(story.name, part) for story in course for part in range(1, len(story.steps) + 1)]
    there = places.index((attempt.story.name, attempt.index + 1)) + by
    return places[there] if 0 <= there < len(places) else None
