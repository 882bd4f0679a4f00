"""A ranking model in plain words. All text here is literal."""

import numpy as np

from ordinal_core.data.dataset import Dataset
from ordinal_core.errors import counted
from ordinal_lab.features.ranking.ranked import Ranked, pair_counts, queries_of
from ordinal_lab.models.explain import Verdict
from ordinal_lab.models.trained import object_name
from ordinal_lab.text import joined, number, shortened


def grade_letters(data: Dataset) -> list[str]:
    """Short names for a list: the names' first letters if those differ, or else their places."""
    initials = [name[:1] for name in data.rank_names]
    if all(len(name) <= 3 for name in data.rank_names):
        return list(data.rank_names)
    return initials if len(set(initials)) == len(initials) else [str(place) for place in range(len(initials))]


def verdict(model: Ranked, plain: Ranked) -> Verdict:
    """A model other than the `plain` Ranking SVM is set against it."""
    if model.certification_warning:
        return Verdict("warning", "Not certified", model.certification_warning)
    if not model.direction.any():
        cause = "in no direction do the pairs' differences outweigh each other"
        if model.thresholds is not None:
            cause = "the grades overlap so much that no direction beats a constant score"
        return Verdict("warning", "w = 0", f"{cause}. So all documents tie, and every pair counts as wrong.")
    lists, wrong = model.lists, int(model.lists.wrong_pairs.sum())
    total = counted(int(pair_counts(model.data).sum()), "pair")
    reason = (
        f"{f'{wrong:,}' if wrong else 'none'} of {total} {'is' if wrong == 1 else 'are'} in the wrong order. "
        f"NDCG@10 is {number(lists.mean_ndcg, 4)}, and MAP {number(lists.mean_average_precision, 4)}."
    )
    if model is plain:
        return Verdict("neutral" if wrong else "good", model.name, reason)
    if np.allclose(model.direction, plain.direction, rtol=1e-9, atol=0):
        same = " The weights change nothing here: no pair that pulls on w is affected. Try the τ and μ presets."
        return Verdict("neutral", model.name, reason + same * (model.fit is not None))
    lengths = np.linalg.norm(model.direction) * np.linalg.norm(plain.direction)
    angle = np.degrees(np.arccos(np.clip(model.direction @ plain.direction / lengths, -1, 1))) if lengths else None
    reason += (
        f" The plain Ranking SVM{'' if angle is None else f', whose direction is {angle:.0f}° away,'} has "
        f"{plain.lists.wrong_pairs.sum():,} wrong, NDCG@10 {number(plain.lists.mean_ndcg, 4)} and MAP "
        f"{number(plain.lists.mean_average_precision, 4)}."
    )
    gain = lists.mean_ndcg - plain.lists.mean_ndcg
    return Verdict("good" if gain > 1e-9 else "warning" if gain < -1e-9 else "neutral", model.name, reason)


def document_summary(model: Ranked, index: int) -> str:
    data, query = model.data, int(queries_of(model.data)[index])
    listed = model.lists.of(query)
    place = int(np.flatnonzero(listed == index)[0])
    grades, own = data.ranks[listed], data.ranks[index]
    wrong = int((grades[:place] < own).sum() + (grades[place + 1 :] > own).sum())
    return (
        f"{object_name(data, index).capitalize()} scores {number(model.scores[index])}, which is place {place + 1} of "
        f"{len(listed):,} in “{shortened(data.query_names[query], 40)}”. "
        f"It is in {counted(int((grades != own).sum()), 'pair')}, {wrong or 'none'} of them in the wrong order."
    )


def idle_queries(data: Dataset) -> str | None:
    idle = np.flatnonzero(pair_counts(data) == 0)
    if len(idle) == 0:
        return None
    names = joined([f"“{shortened(data.query_names[query], 30)}”" for query in idle], 6)
    have = "has no pairs, since it lacks" if len(idle) == 1 else "have no pairs, since they lack"
    return (
        f"{len(idle):,} of {len(data.query_names):,} queries {have} documents of different grades. "
        f"The pair-wise models learn nothing from {names}."
    )
