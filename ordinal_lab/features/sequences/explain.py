"""A tagged sentence in plain words. All text here is literal."""

from collections.abc import Sequence

import numpy as np

from ordinal_core.errors import counted
from ordinal_core.structured.mentions import mentions
from ordinal_lab.engine.explain import Verdict
from ordinal_lab.features.sequences.tagger import Reading
from ordinal_lab.text import joined, number, shortened


def _terms(words: Sequence[str], tags: Sequence[str]) -> list[str]:
    return [
        f"“{shortened(' '.join(words[start:end]), 40)}”" + f" ({kind})" * bool(kind)
        for start, end, kind in mentions(tags)
    ]


def verdict(reading: Reading) -> Verdict:
    words, best, rival = reading.words, reading.names(reading.best), reading.names(reading.rival)
    found, others = _terms(words, best), _terms(words, rival)
    gained, lost = [term for term in others if term not in found], [term for term in found if term not in others]
    changes = [f"tags “{shortened(words[i], 20)}” as {rival[i]}" for i in np.flatnonzero(reading.best != reading.rival)]
    change = (
        f"finds {joined(gained, 3)} instead of {joined(lost, 3)}"
        if gained and lost
        else f"{'also ' * bool(found)}finds {joined(gained, 3)}"
        if gained
        else f"does not find {joined(lost, 3)}"
        if lost
        else joined(changes, 3)
    )
    who = "The closest rival" if reading.asked is None else "The best path that way"
    reason = f"{who} {change}, and scores {number(reading.lead)} less."
    headline = counted(len(found), "term") if found else "No terms"
    return Verdict("neutral", headline, f"{joined(found)}. {reason}" if found else reason[0].lower() + reason[1:])
