"""Summarising the rows of many trials as estimates with 95% confidence intervals."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

import numpy as np
from scipy.special import ndtri, stdtrit

from ordinal_core.arrays import Floats
from ordinal_lab.experiments.trials import STRATEGIES, Row

VERDICTS = ("equivalent", "violated", "disordered")


def _groups(rows: Iterable[Row], *keys: str) -> dict[tuple[Any, ...], list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[tuple(row[key] for key in keys)].append(row)
    return dict(sorted(groups.items()))


def wilson(count: int, total: int) -> tuple[float, float]:
    """Return Wilson's 95% interval for a proportion. Unlike the normal interval, it is valid at 0 and at 100%."""
    z = float(ndtri(0.975))
    middle = count + z**2 / 2
    half_width = z * np.sqrt(count * (total - count) / total + z**2 / 4)
    return max(0.0, (middle - half_width) / (total + z**2)), min(1.0, (middle + half_width) / (total + z**2))


def verdict_summary(rows: Iterable[Row], against: str = "C") -> list[Row]:
    """Count the verdicts for each combination of noise and the setting `against`.

    A row's `example` is its first trial with the commonest failure, or simply its first trial if none failed.
    """
    cells = []
    for (value, noise), group in _groups(rows, against, "noise").items():
        counts = Counter(row["verdict"] for row in group)
        typical = "equivalent"
        if counts["equivalent"] < len(group):
            typical = max(("violated", "disordered"), key=lambda verdict: counts[verdict])
        cell = {against: value, "noise": noise, "trials": len(group)}
        for verdict in VERDICTS:
            cell |= {verdict: counts[verdict], f"{verdict}_interval": wilson(counts[verdict], len(group))}
        cells.append(cell | {"example": next(row for row in group if row["verdict"] == typical)})
    return cells


def error_summary(rows: Iterable[Row], by: str = "verdict") -> list[Row]:
    """Average each strategy's two errors over the trials of each verdict, or of each value of the setting `by`.

    `tfm_extra` is the mean paired difference from FFM in mean ranks off, and the half width of its 95% interval.
    `tfm_wrong_extra` is the same for the share of wrong ranks. Explicit order has both too.
    """
    groups = {value: group for (value,), group in _groups(rows, by).items()}
    summary = []
    for value in sorted(groups, key=VERDICTS.index) if by == "verdict" else groups:
        group = groups[value]
        line: Row = {by: value, "trials": len(group)}
        for measure in ("", "_wrong"):
            errors = {name: np.array([row[name + measure] for row in group]) for name in STRATEGIES}
            line |= {name + measure: float(values.mean()) for name, values in errors.items()}
            for name in ("tfm", "explicit"):
                line[f"{name}{measure}_extra"] = _mean_and_half_width(errors[name] - errors["ffm"])
        summary.append(line)
    return summary


def _mean_and_half_width(values: Floats) -> tuple[float, float]:
    count = len(values)
    half_width = stdtrit(count - 1, 0.975) * values.std(ddof=1) / np.sqrt(count) if count > 1 else np.nan
    return float(values.mean()), float(half_width)


def cost_summary(rows: Iterable[Row], against: str = "n_ranks") -> list[Row]:
    """Take the median seconds and variable counts for each value of the setting `against`.

    A time that was not measured is NaN. `kept_tfm` is the share of trials in which Auto needed only TFM.
    """
    summary = []
    for (value,), group in _groups(rows, against).items():
        line = {against: value, "thresholds": group[0]["n_ranks"] - 1}
        for key in group[0]:
            if key.startswith(("structured_", "dense_")) or key.endswith("_variables"):
                line[key] = float(np.median(np.array([row[key] for row in group], dtype=float)))
        summary.append(line | {"kept_tfm": float(np.mean([row["auto_used"] == "tfm" for row in group]))})
    return summary
