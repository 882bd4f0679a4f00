"""What a step of the dual's climb did, and how an object stands with the optimality conditions."""

import numpy as np

from ordinal_lab.models.climb import MAX_STEPS, Position
from ordinal_lab.models.explain import Verdict
from ordinal_lab.models.trained import object_name
from ordinal_lab.text import number, threshold_name


def at_threshold(position: Position, threshold: int) -> str:
    """Return words such as " at h₂", or nothing if the model has only one threshold."""
    return f" at {threshold_name(threshold)}" if position.multipliers.shape[1] > 1 else ""


def verdict(position: Position) -> Verdict:
    climb = position.climb
    data = climb.optimum.data
    value = number(position.values[-1], 3)
    if position.is_at_end:
        start = "the gap is closed"
        if len(climb.moves) < climb.n_steps:
            start = f"after {MAX_STEPS} steps, this one jumps to the end"
        reason = f"{start}, and W = J/2 = {value}. This is the app's own model, though its solver takes another way."
        return Verdict("good", "The optimum", reason)
    if position.own_moves:
        greedy = climb.values[min(climb.n_steps, position.step + len(position.own_moves))]
        is_ahead = position.values[-1] > greedy * (1 + 1e-6)
        best = f"From step {position.step}, as many of the app's own steps reach {number(greedy, 3)}"
        reason = (
            f"W went from {number(position.values[-2], 3)} to {value}. {best}{': you beat them' if is_ahead else ''}."
        )
        return Verdict("good" if is_ahead else "neutral", f"Your step {len(position.own_moves)}", reason)
    move = position.last_move
    if move is None:
        count = int((climb.dual.bounds > 0).sum())
        owner = f"{climb.optimum.name} has" if position.multipliers.shape[1] > 1 else "there are"
        return Verdict("neutral", "The start", f"{owner} {count} multipliers, and all are 0. So a = 0, and W = 0.")
    before = climb.multipliers[position.step - 1][:, move.threshold]
    after = position.multipliers[:, move.threshold]
    digits = int(np.clip(np.ceil(-np.log10(move.amount)), 2, 6))  # enough to show a small change
    changes = [
        f"from {number(before[index], digits)} to {number(after[index], digits)} for {object_name(data, index)}"
        for index in (move.raised, move.lowered)
    ]
    rise = f"to {value}" if value != number(position.values[-2], 3) else "by less than 0.001"
    reason = f"λ{at_threshold(position, move.threshold)} goes {', and '.join(changes)}. W rises {rise}."
    return Verdict("neutral", f"Step {position.step} of {climb.n_steps}", reason)


def condition(position: Position, index: int) -> str:
    """Say whether an object meets the optimality conditions, and if not, why."""
    name = object_name(position.climb.optimum.data, index).capitalize()
    multipliers = position.multipliers[index]
    if position.pushes_too_little[index].any():
        i = int(position.pushes_too_little[index].argmax())
        bound = number(position.climb.dual.bounds[index, i])
        at = at_threshold(position, i)
        return f"{name} has slack{at}, so its λ should be the full {bound}. It is {number(multipliers[i])}."
    if position.pushes_needlessly[index].any():
        i = int(position.pushes_needlessly[index].argmax())
        at = at_threshold(position, i)
        return f"{name} lies outside the margin{at}, so its λ should be 0. It is {number(multipliers[i])}."
    return f"{name} meets the conditions: λ is 0 outside a margin, full with slack, and in between only on a margin."
