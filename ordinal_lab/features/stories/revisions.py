"""Brings a student's stored work up to date with the lessons as they are now written."""

from collections.abc import Mapping

from ordinal_lab.features.stories.answers import Answer, all_answers, answer_to, with_answer
from ordinal_lab.features.stories.attempt import scope_of
from ordinal_lab.features.stories.place import Feedback
from ordinal_lab.features.stories.step_keys import moved_keys, parse_key, renamed_step
from ordinal_lab.features.stories.story import Story
from ordinal_lab.state.parts import State

_BEFORE_RESTART, _PICTURE = "first answer ", "lesson "


def refiled(state: State, stories: Mapping[str, Story]) -> State:
    """Return the state with every answer and picture under the present key of its step."""
    state = _with_earlier_rounds(state)
    answers = all_answers(state)
    for story in stories.values():
        for old, new in moved_keys(answers, story).items():
            state = with_answer(state, new, answer_to(state, new).joined(answers[old]))
            state = with_answer(state, old, Answer())
    return _with_pictures_refiled(state, stories)


def _with_earlier_rounds(state: State) -> State:
    """Format 1 kept what was done before a restart in a record of its own."""
    for (scope, kind), part in list(state.parts.items()):
        if isinstance(part, Answer) and scope.startswith(_BEFORE_RESTART):
            key = scope.removeprefix(_BEFORE_RESTART)
            state = with_answer(state, key, part.as_earlier_round().joined(answer_to(state, key)))
            state = state.without((scope, kind))
    return state


def _with_pictures_refiled(state: State, stories: Mapping[str, Story]) -> State:
    """Format 1 filed a step's picture under its number, and did not record there that it was a shown solution."""
    for scope in {scope for scope, _ in state.parts if scope.startswith(_PICTURE)}:
        key = scope.removeprefix(_PICTURE)
        old = parse_key(key)
        story = stories.get(old.lesson) if old and isinstance(old.step, int) else None
        step = renamed_step(key, Answer(), story) if story else None
        if story is None or step is None:
            continue
        new_scope = scope_of(state, story, story.steps.index(step))
        parts = {(new_scope if own == scope else own, kind): part for (own, kind), part in state.parts.items()}
        for place, each in enumerate(story.steps):
            if scope_of(state, story, place) == new_scope and answer_to(state, each.key).has("show solution"):
                parts[new_scope, Feedback] = Feedback(solution_of=each.key)
        state = State(parts, state.scope)
    return state
