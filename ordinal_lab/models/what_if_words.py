"""One sentence on what a what-if changed in the model, and why. A reason is given only where it holds."""

import numpy as np

from ordinal_core.arrays import Floats
from ordinal_core.data.dataset import Dataset
from ordinal_core.ordinal.strategies import STRATEGIES
from ordinal_lab.models.errors import on_training_data, percent
from ordinal_lab.models.explain import Verdict
from ordinal_lab.models.trained import Model, Trained, rank_in_words
from ordinal_lab.state import what_ifs
from ordinal_lab.state.ghost import MORE_OBJECTS, NEW_SAMPLE, OTHER_CAUSES, PINNED, SUPPORT_ONLY, Ghost
from ordinal_lab.state.points import Points
from ordinal_lab.state.scene import Settings
from ordinal_lab.text import plain, shortened

# What each kind of what-if did. Braces stand for the rank that it names, and for the one above that.
_HEADLINES = {
    "balance": "Balanced the ranks",
    "reverse": "Reversed the order",
    "merge": "Merged {} with {}",
    "swap": "Swapped {} and {}",
    "order": "Reordered the ranks",
    "thin": "Thinned out {}",
    "mislabel": "Mislabelled some objects",
    "outlier": "Added an outlier",
    SUPPORT_ONLY: "Kept only the support objects",
    NEW_SAMPLE: "Drew a new sample",
    MORE_OBJECTS: "Drew ten times as many",
}
# The same in a word or two, for a list of them.
_SHORT_NAMES = {
    "balance": "balanced",
    "reverse": "reversed",
    "merge": "merged",
    "swap": "swapped",
    "order": "reordered",
    "stretch": "stretched",
    "thin": "thinned out",
    "mislabel": "mislabelled",
    "outlier": "given an outlier",
}
# Why that changes the model of a fixed margin strategy.
_REASONS = {
    "balance": "every rank now has the same total weight, however few objects it has",
    "merge": "they now push as one rank, with no threshold between them",
    "swap": "each now belongs on the other side of the threshold between them",
    "order": "one score can separate only ranks that lie in their stated order",
    "thin": "a rank with fewer objects has fewer votes",
    "mislabel": "each of them now lies among another rank, and pushes from there",
    NEW_SAMPLE: "a model depends on the luck of its draw",
    MORE_OBJECTS: "luck matters less, and the slacks add up as if C were ten times as large",
}
# The methods for which stretching all features is the same as a larger C.
_SCALE_WITH_C = ("tfm", "ffm", "auto", "explicit", "ensemble", "odds", "ovr")


def chain_in_words(points: Points) -> str:
    """List the what-ifs that the points have been through, as in "balanced, merged", or return "" if there are none."""
    return ", ".join(dict.fromkeys(_SHORT_NAMES[what_ifs.parse(name)[0]] for name in points.chain))


def change_in_words(ghost: Ghost, before: Model, points: Points, settings: Settings, after: Model) -> Verdict:
    """Say how the model `after` differs from the ghost's. Only a what-if with no change since gets its reason."""
    assert ghost.points is not None
    effect = effect_in_words(ghost.points, before, points, after, ghost.stretch)
    is_only_change = ghost.tag_after == points.tag and _is_same_but_for_strategy(ghost.settings, settings)
    if ghost.cause == PINNED:
        headline = f"Since you pinned {before.name} at C = {plain(ghost.settings.C)}"
        return Verdict("neutral", headline, f"{effect}.")
    headline = _headline(ghost.cause, ghost.points.data)
    if not is_only_change:
        return Verdict("neutral", f"{headline}, and more since", f"{effect}.")
    if ghost.cause == SUPPORT_ONLY:
        return Verdict("neutral", headline, _without_the_others(before, after) or f"{effect}.")
    reason = _reason(ghost.cause, points, settings, before)
    return Verdict("neutral", headline, f"{reason}, so {effect}." if reason else f"{effect}.")


def _without_the_others(before: Model, after: Model) -> str:
    """Say what follows from keeping only this model's support objects, or nothing if they were another model's."""
    if not (after.has_score and np.allclose(before.project(after.data.features), after.scores, atol=1e-6)):
        return ""
    if np.allclose(before.thresholds, after.thresholds, atol=1e-6):
        return "the others had no say, so the lines stay exactly where they were."
    return "the others had no say in the direction, but without them an interval widened and its midpoint moved."


def _is_same_but_for_strategy(one: Settings, other: Settings) -> bool:
    return one.for_fit.updated({"strategy": other.strategy}) == other.for_fit


def effect_in_words(earlier: Points, before: Model, points: Points, after: Model, stretch: Floats) -> str:
    """Name the plainest change: of TFM's verdict, or else of the direction, and then of the share of wrong ranks."""
    changes = []
    if before.diagnosis and after.diagnosis and len(before.thresholds) > 1:
        old = before.diagnosis.verdict
        new = after.diagnosis.verdict
        if old != new:
            changes.append(f"TFM went from {old} to {new}")
    if not changes and (angle := _turn(before, after, stretch)) >= 1:
        changes.append(f"the lines turned by {angle:.0f}°")
    old_share = percent(on_training_data(earlier, before).rates.wrong)
    new_share = percent(on_training_data(points, after).rates.wrong)
    if old_share != new_share:
        changes.append(f"the share of wrong ranks went from {old_share} to {new_share}")
    else:
        changes.append(f"the share of wrong ranks is still {new_share}")
    return ", and ".join(changes)


def _turn(before: Model, after: Model, stretch: Floats) -> float:
    """Return the angle between two models' lines in degrees, in the earlier model's units, or 0 if they have none."""
    if not all(model.is_linear and model.has_score and not model.is_flat for model in (before, after)):
        return 0.0
    old = before.rule.direction
    new = after.rule.direction / after.scaling.scale * stretch * before.scaling.scale
    cosine = abs(old @ new) / (np.linalg.norm(old) * np.linalg.norm(new))
    return float(np.degrees(np.arccos(min(1.0, float(cosine)))))


def _headline(name: str, earlier: Dataset) -> str:
    """Say what was done to the `earlier` data."""
    if name in OTHER_CAUSES:
        return _HEADLINES[name]
    kind, numbers = what_ifs.parse(name)
    if kind == "stretch":
        return f"Stretched {what_ifs.KINDS[kind].label(earlier, numbers)} × {what_ifs.STRETCH}"
    ranks_from_first_number = earlier.rank_names[numbers[0] :] if numbers else ()
    return _HEADLINES[kind].format(*(rank_in_words(shortened(each, 24)) for each in ranks_from_first_number))


def _reason(name: str, points: Points, settings: Settings, before: Model) -> str:
    """Say why the model changed, as a clause to which "so" can be added. Return "" if none holds for its method."""
    kind, numbers = (name, ()) if name in OTHER_CAUSES else what_ifs.parse(name)
    if kind == "stretch":
        return _stretch_reason(numbers, points, settings, before)
    if kind == "reverse":
        return _reversal_reason(before)
    if kind == "outlier" and before.strategy in STRATEGIES:
        is_full = before.strategy in ("ffm", "auto")
        return "it pushes every threshold that it passes" if is_full else "it pushes only its own rank's threshold"
    if kind == "thin" and points.is_balanced:
        return "its remaining objects share the rank's whole weight"
    return _REASONS.get(kind, "") if before.strategy in STRATEGIES else ""


def _stretch_reason(axes: what_ifs.Numbers, points: Points, settings: Settings, before: Model) -> str:
    if not points.scaling.is_identity:
        return "the model sees standardised features, which have not changed"
    is_whole = len(axes) == 2 or points.is_on_line
    if before.strategy == "regression":
        return "least squares does not depend on the units"
    uses_kernel = settings.kernel != "linear" and before.strategy not in ("odds", "margins", "prank")
    if is_whole and uses_kernel:
        if settings.gamma:
            return f"that is the same as γ × 100 (γ = {settings.gamma * 100:.10g})"
        return "an automatic γ shrinks to match, and gives the same model"
    if is_whole and before.strategy in _SCALE_WITH_C:
        return f"that is the same as C × 100 (C = {settings.C * 100:.10g})"
    if is_whole:
        return "this method depends on the units"
    if uses_kernel:
        return "the kernel now measures distances almost only along that axis"
    return "the model depends on the units, and a longer axis is cheaper to lean on"


def _reversal_reason(before: Model) -> str:
    if isinstance(before, Trained) and (np.diff(before.thresholds) < 0).any() and before.has_score:
        return "the lines stay, but the band between two crossed ones goes to the lower rank, which is now another"
    if before.strategy in ("prank", "ovr"):  # these break their ties one way
        return ""
    return "that only mirrors the score, and leaves the lines where they were"
