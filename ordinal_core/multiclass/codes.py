"""Coding matrices over {−1, 0, +1}, one row per class and one column per binary classifier, and their decoding."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from ordinal_core.arrays import Floats
from ordinal_core.errors import InputError, quoted

CODES = ("ovr", "ovo", "random", "hierarchy")
DECODINGS = ("hamming", "loss", "dot")
RANDOM_DRAWS = 30


def named_code(name: str, n_classes: int, rng: np.random.RandomState) -> Floats:
    """Build one of `CODES`. Links name a code and a seed, so the matrices must never change."""
    eye = np.eye(n_classes)
    if name == "ovr":
        return 2 * eye - 1
    if name == "ovo":
        return np.column_stack([eye[i] - eye[j] for i, j in combinations(range(n_classes), 2)])
    if name == "hierarchy":
        return np.column_stack(_splits(eye, 0, n_classes))
    draws = [_random_code(n_classes, rng) for _ in range(RANDOM_DRAWS)]
    distances = [row_distance(code) for code in draws]
    best = draws[int(np.argmax(distances))]
    while row_distance(best) == 0:
        best = _random_code(n_classes, rng)
    return best


def _splits(eye: Floats, low: int, high: int) -> list[Floats]:
    """Build the columns of a balanced tree over the classes in their order, root first."""
    middle = (low + high) // 2
    if high - low < 2:
        return []
    root = eye[middle:high].sum(axis=0) - eye[low:middle].sum(axis=0)
    return [root, *_splits(eye, low, middle), *_splits(eye, middle, high)]


def _random_code(n_classes: int, rng: np.random.RandomState) -> Floats:
    """Draw 1.5 distinct columns per class, or as many as there are ways to split the classes in two."""
    length = min(3 * n_classes // 2, 2 ** min(n_classes - 1, 30) - 1)
    columns: dict[bytes, Floats] = {}
    while len(columns) < length:
        column = np.where(rng.uniform(size=n_classes) < 0.5, -1.0, 1.0)
        if np.ptp(column):
            columns[(column * column[0]).tobytes()] = column
    return np.column_stack(list(columns.values()))


def code_faults(code: Floats, names: Sequence[object]) -> list[str]:
    """List the reasons why the matrix cannot be used, each with its remedy. Columns are counted from 1."""
    faults = []
    for number, column in enumerate(code.T, 1):
        if lacking := [sign for sign, value in (("+1", 1), ("−1", -1)) if value not in column]:
            faults.append(
                f"Column {number} has no {' and no '.join(lacking)}, so its classifier has nothing to separate. "
                "Give it both signs, or remove it."
            )
    first: dict[bytes, object] = {}
    for name, row in zip(names, code + 0.0, strict=True):
        if row.tobytes() in first:
            faults.append(
                f"The rows of {quoted(first[row.tobytes()])} and {quoted(name)} are equal, so nothing can tell these "
                "classes apart. Change a cell in one of them."
            )
        first.setdefault(row.tobytes(), name)
    return faults


def check_code(code: Floats, names: Sequence[object]) -> None:
    """Raise InputError if the matrix cannot be used."""
    if faults := code_faults(code, names):
        raise InputError(faults[0])


def row_distance(code: Floats) -> float:
    """Compute the least Hamming distance between two rows. As in Allwein, Schapire and Singer, a 0 counts ½."""
    return float((code.shape[1] - (code @ code.T)[~np.eye(len(code), dtype=bool)].max()) / 2)


def row_spreads(code: Floats) -> Floats:
    """Compute half the squared distance between each two rows.

    If all of these are s, joint training at C is Crammer–Singer at s C.
    """
    return (np.square(code[:, None] - code).sum(axis=2) / 2)[np.triu_indices(len(code), 1)]


def errors_corrected(code: Floats) -> int:
    """Count how many classifiers may err before Hamming decoding goes wrong.

    The result is −1 if decoding can tie or fail even with no error.

    A column in which the true class has 0 may answer either way, so with zeros this is less than the
    row distance suggests.
    """
    used = (code != 0).astype(float)
    opposite = (used @ used.T - code @ code.T) / 2
    one_sided = used @ (1 - used).T  # columns that use the true class, and have 0 for the other
    lead = opposite + (one_sided - one_sided.T) / 2
    # An error takes 2 from the lead in an opposite column, and 1 in a one-sided column.
    errors_to_lose = np.where(lead <= 2 * opposite, np.ceil(lead / 2), opposite + np.ceil(lead - 2 * opposite))
    return max(-1, int(errors_to_lose[~np.eye(len(code), dtype=bool)].min()) - 1)


def penalties(agreements: Floats, decoding: str) -> Floats:
    """Compute what one column adds to a class's distance, given the class's entry times the column's output."""
    if decoding == "hamming":
        return (1 - np.sign(agreements)) / 2
    return np.maximum(0.0, 1 - agreements) if decoding == "loss" else -agreements


def closeness(code: Floats, outputs: Floats, decoding: str) -> Floats:
    """Score each class, (N, K), from the columns' outputs, (N, L). The largest score wins.

    The score is the dot product, or minus the distance.
    """
    if decoding == "dot":
        return outputs @ code.T
    return -np.sum([penalties(sign * outputs, decoding) @ (code == sign).T for sign in (-1, 0, 1)], axis=0)
