"""Trying a step as a student would, so that a teacher hears of its faults before any student does."""

from urllib.parse import parse_qsl

import msgspec
import numpy as np

from ordinal_core.errors import InputError, listed, quoted
from ordinal_lab.engine.page import Context, Site
from ordinal_lab.engine.results import Results
from ordinal_lab.features.stories import pictures
from ordinal_lab.features.stories.attempt import Attempt
from ordinal_lab.features.stories.story import CONTROLS, SETTINGS, Story, with_settings
from ordinal_lab.state.parts import State, link_names
from ordinal_lab.state.scene import Plane


class _Changes(msgspec.Struct, forbid_unknown_fields=True):
    """The shape of a challenge's `solution` and `near_miss`."""

    settings: str = ""
    moves: list[tuple[int, float, float]] = []


def _check_settings(scene: State, what: str, query: str) -> None:
    for name, _ in parse_qsl(query, keep_blank_values=True):
        if name not in link_names(*SETTINGS):
            raise InputError(f"its {what} names {quoted(name)}, which is no setting. Write it as in a link: C=10")
    try:
        with_settings(scene, query)
    except InputError as error:
        raise InputError(f"in its {what}, {error}") from None


def _check_changes(attempt: Attempt, what: str, given: object) -> None:
    try:
        changes = msgspec.convert(given, _Changes)
    except msgspec.ValidationError:
        raise InputError(f'its {what} may hold only settings = "C=10" and moves = [[object, x, y]]') from None
    _check_settings(attempt.step.scene, what, changes.settings)
    count = len(attempt.work.points.data)
    for index, _, _ in changes.moves:
        if not 0 <= index < count:
            raise InputError(f"its {what} moves object {index}, but the objects are 0 to {count - 1}")


def check(story: Story, index: int, site: Site) -> None:
    """Try the step at `index`, and raise InputError with its first fault."""
    step = story.steps[index]
    n_ranks = len(np.unique(step.scene[Plane].points.data.ranks))
    if step.is_by_hand and n_ranks != 2:
        raise InputError(
            f"the view {quoted(step.view)} needs objects of exactly two ranks, and this scene has {n_ranks}"
        )
    attempt = Attempt(Context(site, State(), Results()), story, index).with_picture()
    texts = [step.text, step.notes]
    if question := step.question:
        _check_settings(step.scene, "reveal", question.reveal)
        attempt.quiz.right_answer()
        if question.wrong and len(question.wrong) != len(question.options):
            raise InputError("its 'wrong' needs one text for each option")
        texts += [question.ask, question.because, question.hint, *question.options, *question.wrong]
        texts += [text for _, text in attempt.quiz.mistakes()]
    if challenge := step.challenge:
        _check_changes(attempt, "solution", challenge.solution)
        _check_changes(attempt, "near_miss", challenge.near_miss)
        texts += [challenge.task, challenge.hint]
        attempt.passes()
        attempt.at(attempt.apply_changes(challenge.solution)).render(challenge.praise)
    for text in texts:
        attempt.render(text)
    if n_ranks > 1:
        pictures.picture(attempt)


def find_warning(story: Story, index: int, site: Site) -> str | None:
    """Return the first likely mistake in a step that can be played all the same, or None."""
    attempt = Attempt(Context(site, State(), Results()), story, index).with_picture()
    if attempt.step.warnings:
        return attempt.step.warnings[0]
    if (challenge := attempt.step.challenge) is None:
        return None
    needed = {name for name, _ in parse_qsl(challenge.solution.get("settings", ""))}.intersection(CONTROLS)
    if missing := sorted(needed.difference(attempt.step.controls)):
        return f"its solution sets {listed(missing)}, which a student cannot. Add that to its controls"
    if attempt.passes():
        return "its check holds before the student has done anything"
    if not attempt.at(attempt.apply_changes(challenge.solution)).passes():
        return "its solution does not pass its check, so Show me shows something else"
    if attempt.at(attempt.apply_changes(challenge.near_miss)).passes():
        return "its near_miss passes its check"
    return None
