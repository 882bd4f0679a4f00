"""Read terms from BIO tags, and count how many of them a tagger gets exactly right."""

from collections.abc import Sequence
from dataclasses import dataclass

Mention = tuple[int, int, str]


def mentions(tags: Sequence[str]) -> list[Mention]:
    """List the start, end and kind of each term. As in CoNLL's scoring, an I with no term to continue starts one.

    E, L, S and U of the longer schemes are understood, and a tag with no prefix counts as an I.
    """
    found: list[Mention] = []
    open_kind = None
    for place, tag in enumerate(tags):
        has_prefix = tag[:1] in tuple("BIELSU") and tag[1:2] in ("", "-", "_")
        prefix, kind = (tag[0], tag[2:]) if has_prefix else ("I", tag)
        if tag == "O":
            open_kind = None
            continue
        start = found.pop()[0] if prefix in "IEL" and kind == open_kind else place
        found.append((start, place + 1, kind))
        open_kind = kind if prefix in "BI" else None
    return found


@dataclass(frozen=True)
class Tally:
    """Counts of terms: those `found` by a tagger, those `wanted`, and those `right` in both their ends and kind."""

    right: int
    found: int
    wanted: int

    @property
    def precision(self) -> float:
        return self.right / max(1, self.found)

    @property
    def recall(self) -> float:
        return self.right / max(1, self.wanted)

    @property
    def f1(self) -> float:
        return 2 * self.right / max(1, self.found + self.wanted)


def tally(truth: Sequence[Sequence[str]], predicted: Sequence[Sequence[str]]) -> Tally:
    """Compare the predicted terms with the true ones."""
    wanted = _numbered_mentions(truth)
    found = _numbered_mentions(predicted)
    return Tally(len(wanted & found), len(found), len(wanted))


def _numbered_mentions(sentences: Sequence[Sequence[str]]) -> set[tuple[int, Mention]]:
    return {(number, mention) for number, tags in enumerate(sentences) for mention in mentions(tags)}
