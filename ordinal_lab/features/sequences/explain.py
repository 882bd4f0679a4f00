"""A tagged sentence in plain words. All text here is literal."""

from collections.abc import Sequence

from ordinal_core.errors import counted
from ordinal_core.structured.mentions import mentions
from ordinal_lab.features.sequences.tagger import Reading
from ordinal_lab.models.explain import Verdict
from ordinal_lab.text import joined, number, shortened


def _terms(words: Sequence[str], tags: Sequence[str]) -> list[str]:
    return [
        f"“{shortened(' '.join(words[start:end]), 40)}”" + f" ({kind})" * bool(kind)
        for start, end, kind in mentions(tags)
    ]


def _change(words: Sequence[str], tags: Sequence[str], other_tags: Sequence[str]) -> str:
    """What the other labelling does differently, to follow its name."""
    found, others = _terms(words, tags), _terms(words, other_tags)
    gained, lost = [term for term in others if term not in found], [term for term in found if term not in others]
    if gained and lost:
        return f"finds {joined(gained, 3)} instead of {joined(lost, 3)}"
    if gained:
        return f"{'also ' * bool(found)}finds {joined(gained, 3)}"
    if lost:
        return f"does not find {joined(lost, 3)}"
    tokens = zip(words, tags, other_tags, strict=True)
    return joined([f"tags “{shortened(word, 20)}” as {other}" for word, tag, other in tokens if tag != other], 3)


def disagreement(words: Sequence[str], svm: Sequence[str], rival: Sequence[str]) -> str:
    if mentions(svm) == mentions(rival):
        return "It agrees with the SVM."
    return f"Unlike the SVM, it {_change(words, svm, rival)}."


def verdict(reading: Reading) -> Verdict:
    words, best = reading.words, reading.names(reading.best)
    found, change = _terms(words, best), _change(words, best, reading.names(reading.rival))
    who = "The closest rival" if reading.asked is None else "The best path that way"
    reason = f"{who} {change}, and scores {number(reading.lead)} less."
    headline = counted(len(found), "term") if found else "No terms"
    return Verdict("neutral", headline, f"{joined(found)}. {reason}" if found else reason[0].lower() + reason[1:])
