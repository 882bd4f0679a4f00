"""Bringing a student's stored work up to date with the lessons as they are now written."""

from collections.abc import Mapping

from ordinal_lab.features.stories.answers import Answer, all_answers, answer_to, with_answer
from ordinal_lab.features.stories.attempt import scope_of
from ordinal_lab.features.stories.place import Feedback
from ordinal_lab.features.stories.step_keys import moved_keys, parse_key, renamed_step
from ordinal_lab.features.stories.story import Story
from ordinal_lab.state.parts import State

# How the scopes of format 1 begin.
_BEFORE_RESTART = "first answer "
_PICTURE = "lesson "


def with_current_keys(state: State, stories: Mapping[str, Story]) -> State:
    """Return the state with every answer and picture under the current key of its step."""
    state = _with_earlier_rounds(state)
    answers = all_answers(state)
    for story in stories.values():
        for old, new in moved_keys(answers, story).items():
            state = with_answer(state, new, answer_to(state, new).joined(answers[old]))
            state = with_answer(state, old, Answer())
    return _with_current_picture_scopes(state, stories)


def _with_earlier_rounds(state: State) -> State:
    """Join to each answer the separate record in which format 1 stored what was done before a restart."""
    for (scope, kind), part in list(state.parts.items()):
        if isinstance(part, Answer) and scope.startswith(_BEFORE_RESTART):
            key = scope.removeprefix(_BEFORE_RESTART)
            state = with_answer(state, key, part.as_earlier_round().joined(answer_to(state, key)))
            state = state.without((scope, kind))
    return state


def _with_current_picture_scopes(state: State, stories: Mapping[str, Story]) -> State:
    """Move each picture that format 1 stored under a step's number to that step's scope."""
    for old_scope in {scope for scope, _ in state.parts if scope.startswith(_PICTURE)}:
        key = old_scope.removeprefix(_PICTURE)
        parsed = parse_key(key)
        if parsed is None or not isinstance(parsed.step, int) or parsed.lesson not in stories:
            continue
        story = stories[parsed.lesson]
        if step := renamed_step(key, Answer(), story):
            state = _with_picture_moved(state, old_scope, story, story.steps.index(step))
    return state


def _with_picture_moved(state: State, old_scope: str, story: Story, index: int) -> State:
    """Move one picture. Format 1 did not record with it that it was a shown solution, so the answers tell that."""
    new_scope = scope_of(state, story, index)
    parts = {}
    for (scope, kind), part in state.parts.items():
        parts[new_scope if scope == old_scope else scope, kind] = part
    for other_index, step in enumerate(story.steps):
        shares_picture = scope_of(state, story, other_index) == new_scope
        if shares_picture and answer_to(state, step.key).has("show solution"):
            parts[new_scope, Feedback] = Feedback(solution_of=step.key)
    return State(parts, state.scope)
