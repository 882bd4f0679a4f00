"""Explanations of a ranking model. They are plain text, not Markdown."""

import numpy as np

from ordinal_core.data.dataset import Dataset
from ordinal_core.errors import counted
from ordinal_lab.features.ranking.ranked import Ranked, pair_counts, queries_of
from ordinal_lab.models.explain import Verdict
from ordinal_lab.models.trained import object_name
from ordinal_lab.text import joined, number, shortened


def grade_letters(data: Dataset) -> list[str]:
    """Return a short name for each grade: its name if all are short, or its initial if those differ, or its index."""
    initials = [name[:1] for name in data.rank_names]
    if all(len(name) <= 3 for name in data.rank_names):
        return list(data.rank_names)
    return initials if len(set(initials)) == len(initials) else [str(place) for place in range(len(initials))]


def verdict(model: Ranked, plain: Ranked) -> Verdict:
    """Summarise how well the model ranks, and compare it with the `plain` Ranking SVM if it is another one."""
    if model.certification_warning:
        return Verdict("warning", "Not certified", model.certification_warning)
    if not model.direction.any():
        cause = "in no direction do the pairs' differences outweigh each other"
        if model.thresholds is not None:
            cause = "the grades overlap so much that no direction beats a constant score"
        return Verdict("warning", "w = 0", f"{cause}. So all documents tie, and every pair counts as wrong.")
    lists = model.lists
    wrong = int(lists.wrong_pairs.sum())
    total = counted(int(pair_counts(model.data).sum()), "pair")
    how_many = f"{wrong:,}" if wrong else "none"
    reason = (
        f"{how_many} of {total} {'is' if wrong == 1 else 'are'} in the wrong order. "
        f"NDCG@10 is {number(lists.mean_ndcg, 4)}, and MAP {number(lists.mean_average_precision, 4)}."
    )
    if model is plain:
        return Verdict("neutral" if wrong else "good", model.name, reason)
    if np.allclose(model.direction, plain.direction, rtol=1e-9, atol=0):
        if model.fit is not None:
            reason += " The weights change nothing here: no pair that pulls on w is affected. Try the τ and μ presets."
        return Verdict("neutral", model.name, reason)
    lengths = np.linalg.norm(model.direction) * np.linalg.norm(plain.direction)
    reason += " The plain Ranking SVM"
    if lengths:
        angle = np.degrees(np.arccos(np.clip(model.direction @ plain.direction / lengths, -1, 1)))
        reason += f", whose direction is {angle:.0f}° away,"
    reason += (
        " has "
        f"{plain.lists.wrong_pairs.sum():,} wrong, NDCG@10 {number(plain.lists.mean_ndcg, 4)} and MAP "
        f"{number(plain.lists.mean_average_precision, 4)}."
    )
    gain = lists.mean_ndcg - plain.lists.mean_ndcg
    if abs(gain) > 1e-9:
        return Verdict("good" if gain > 0 else "warning", model.name, reason)
    return Verdict("neutral", model.name, reason)


def document_summary(model: Ranked, index: int) -> str:
    """Describe a document's score, its place in its query's list, and its wrongly ordered pairs."""
    data = model.data
    query = int(queries_of(data)[index])
    listed = model.lists.of(query)
    place = int(np.flatnonzero(listed == index)[0])
    grades = data.ranks[listed]
    grade = data.ranks[index]
    wrong = int((grades[:place] < grade).sum() + (grades[place + 1 :] > grade).sum())
    return (
        f"{object_name(data, index).capitalize()} scores {number(model.scores[index])}, which is place {place + 1} of "
        f"{len(listed):,} in “{shortened(data.query_names[query], 40)}”. "
        f"It is in {counted(int((grades != grade).sum()), 'pair')}, {wrong or 'none'} of them in the wrong order."
    )


def idle_queries(data: Dataset) -> str | None:
    """Return a notice that names the queries without pairs, or None if every query has some."""
    idle = np.flatnonzero(pair_counts(data) == 0)
    if len(idle) == 0:
        return None
    names = joined([f"“{shortened(data.query_names[query], 30)}”" for query in idle], 6)
    have = "has no pairs, since it lacks" if len(idle) == 1 else "have no pairs, since they lack"
    return (
        f"{len(idle):,} of {len(data.query_names):,} queries {have} documents of different grades. "
        f"The pair-wise models learn nothing from {names}."
    )
