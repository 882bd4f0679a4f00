"""Explanations of a tagged sentence. They are plain text, not Markdown."""

from collections.abc import Sequence

from ordinal_core.errors import counted
from ordinal_core.structured.mentions import mentions
from ordinal_lab.features.sequences.tagger import Reading
from ordinal_lab.models.explain import Verdict
from ordinal_lab.text import joined, number, shortened


def _terms(words: Sequence[str], tags: Sequence[str]) -> list[str]:
    terms = []
    for start, end, kind in mentions(tags):
        term = f"“{shortened(' '.join(words[start:end]), 40)}”"
        terms.append(f"{term} ({kind})" if kind else term)
    return terms


def _change(words: Sequence[str], tags: Sequence[str], other_tags: Sequence[str]) -> str:
    """Say how the other labelling differs, as a phrase that follows its name in a sentence."""
    terms = _terms(words, tags)
    other_terms = _terms(words, other_tags)
    gained = [term for term in other_terms if term not in terms]
    lost = [term for term in terms if term not in other_terms]
    if gained and lost:
        return f"finds {joined(gained, 3)} instead of {joined(lost, 3)}"
    if gained:
        verb = "also finds" if terms else "finds"
        return f"{verb} {joined(gained, 3)}"
    if lost:
        return f"does not find {joined(lost, 3)}"
    tokens = zip(words, tags, other_tags, strict=True)
    return joined([f"tags “{shortened(word, 20)}” as {other}" for word, tag, other in tokens if tag != other], 3)


def disagreement(words: Sequence[str], svm: Sequence[str], baseline: Sequence[str]) -> str:
    """Say how a baseline's tags differ from the SVM's."""
    if mentions(svm) == mentions(baseline):
        return "It agrees with the SVM."
    return f"Unlike the SVM, it {_change(words, svm, baseline)}."


def verdict(reading: Reading) -> Verdict:
    """List the sentence's terms, and say how the rival path differs and by how much it loses."""
    best = reading.names(reading.best)
    terms = _terms(reading.words, best)
    change = _change(reading.words, best, reading.names(reading.rival))
    who = "The closest rival" if reading.asked is None else "The best path that way"
    reason = f"{who} {change}, and scores {number(reading.lead)} less."
    headline = counted(len(terms), "term") if terms else "No terms"
    return Verdict("neutral", headline, f"{joined(terms)}. {reason}" if terms else reason[0].lower() + reason[1:])
