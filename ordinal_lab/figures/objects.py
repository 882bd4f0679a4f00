"""The objects and their marks: rank shapes, support rings, slacks and violators. Both panels use these."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ordinal_core.arrays import Bools, Floats, Ints
from ordinal_core.data.dataset import Dataset
from ordinal_lab.engine.explain import ROLE_NAMES
from ordinal_lab.engine.trained import Model, Trained, Voting, object_name
from ordinal_lab.figures import style, traces
from ordinal_lab.figures.style import ALARM, INK, MUTED, Trace
from ordinal_lab.text import number, plotted

MOST_DRAWN = 10_000
CROWD = 700
MOST_SEGMENTS, FEW_SEGMENTS = 80, 30


@dataclass(frozen=True)
class Look:
    """How to draw. A `draft` is shown for one moment of a drag, and has no hover text."""

    layers: frozenset[str]
    selected: int | None = None
    draft: bool = False
    dimmed: Bools | None = None


def drawn(data: Dataset, trained: Model | None, selected: int | None = None) -> Ints:
    """Every object; or, past the limit, a fixed sample of which up to half are the worst violators."""
    if len(data) <= MOST_DRAWN:
        return np.arange(len(data))
    priority = np.random.RandomState(0).uniform(size=len(data))
    if trained and (diagnosis := trained.diagnosis):
        worst = diagnosis.violators[np.argsort(-diagnosis.excess[diagnosis.violators], kind="stable")]
        priority[worst[: MOST_DRAWN // 2]] = -1
    if selected is not None:
        priority[selected] = -2
    return np.sort(np.argpartition(priority, MOST_DRAWN)[:MOST_DRAWN])


def halo(name: str, places: Floats) -> Trace:
    return traces.markers(name, "selected", places, "circle", 36, "rgba(255,170,0,0.35)", "#e08a00", 2)


class Objects:
    """The drawn objects of one fit. Each method takes `places`, (N, 2): where a panel puts them."""

    def __init__(self, data: Dataset, trained: Model | None, look: Look, shown: Ints | None = None) -> None:
        self.data, self.model, self.look = data, trained, look
        self.trained = trained if isinstance(trained, Trained) else None
        self.shown = drawn(data, trained, look.selected) if shown is None else shown
        self.lit = self.shown if look.dimmed is None else self.shown[~look.dimmed[self.shown]]
        self.size = style.marker_size(len(self.shown))
        self.crowded = len(self.shown) > CROWD
        # Thousands of marks would hide the objects, so their ink fades as their number grows.
        self.ink = round(min(1.0, max(0.22, 12 / (len(self.shown) + 1) ** 0.5)), 2)
        self._hover = None if look.draft else np.array(self._hover_texts(), dtype=object)

    def with_marks(self, places: Floats) -> list[Trace]:
        """Where objects overlap, the marks that many of them have go beneath, so that the ranks stay readable."""
        marks, found = self.marks(places), self.trained.fit.diagnosis if self.trained else None
        common = ("shifted", "violators") if found and len(found.violators) > 0.1 * len(self.data) else ("shifted",)
        broad = [mark for mark in marks if len(self.shown) > 150 and mark["meta"]["role"] in common]
        return broad + self.shapes(places) + [mark for mark in marks if all(mark is not other for other in broad)]

    def shapes(self, places: Floats) -> list[Trace]:
        made, ranks, names = [], self.data.ranks[self.shown], self.data.rank_names
        dimmed = np.zeros(len(ranks), dtype=bool) if self.look.dimmed is None else self.look.dimmed[self.shown]
        for rank, name in enumerate(names):
            for faint in (False, True) if dimmed.any() else (False,):
                chosen = (ranks == rank) & (dimmed == faint)
                indices, colour = self.shown[chosen], style.rank_colour(rank, len(names))
                trace = traces.markers(
                    plotted(name, 24),
                    "objects",
                    places[indices],
                    style.rank_symbol(rank),
                    self.size,
                    colour,
                    width=0.3 if self.crowded else 0.8,
                    legend="legend2",
                    legendrank=rank,
                    customdata=indices,
                    opacity=0.22 if faint else 1,
                )
                if self._hover is not None:
                    trace |= {"hovertext": self._hover[chosen].tolist(), "hoverinfo": "text"}
                made.append(trace)
        return made

    def support(self, places: Floats, is_shifted: Bools, on_margin: Bools) -> list[Trace]:
        if "support" not in self.look.layers:
            return []
        shifted, holding = self.lit[is_shifted[self.lit]], self.lit[on_margin[self.lit]]
        size = 1.5 * self.size + 6 * self.ink
        return [
            traces.rings("support, shifted", "shifted", places[shifted], size, MUTED, 1, opacity=self.ink),
            traces.rings("support, on margin", "on-margin", places[holding], size + 1, INK, 2.6),
        ]

    def marks(self, places: Floats) -> list[Trace]:
        made = []
        if self.trained:
            made += self.support(places, self.trained.roles == 2, self.trained.on_margin)
        if self.trained and self.trained.fit.diagnosis and "violators" in self.look.layers:
            violators = self.lit[self.trained.fit.diagnosis.excess[self.lit] > 0]
            name = "violator" if self.trained.strategy == "tfm" else "violator in TFM"
            for rank in np.unique(self.data.ranks[violators]).tolist():
                own, symbol = places[violators[self.data.ranks[violators] == rank]], style.rank_symbol(rank)
                made.append(
                    traces.rings(
                        name,
                        "violators",
                        own,
                        self.size + 2 + (len(self.shown) > 150),
                        ALARM,
                        0.4 + 1.8 * self.ink,
                        symbol,
                        opacity=max(0.6, self.ink),
                    )
                )
        if self.look.selected is not None:
            made.append(halo("selected", places[[self.look.selected]]))
        return made

    def slacks(self, places: Floats, unit_step: Floats) -> list[Trace]:
        """A segment from each shifted object to its margin. For a violator it is cut into allowed and excess."""
        if self.trained is None:
            return []
        fit, made = self.trained.fit, []
        if "slacks" in self.look.layers:
            objects, moves, suffix = self._slack_moves
            starts = places[objects]
            ends = starts + moves[:, None] * unit_step
            made.append(traces.segments(f"slack{suffix}", "slacks", starts, ends, MUTED, 1.2, opacity=self.ink))
        if fit.diagnosis and self.trained.strategy == "tfm" and "violators" in self.look.layers:
            found = fit.diagnosis
            chosen, suffix = self._largest(np.where(found.shift > 0, found.excess, 0))
            back = -found.side[chosen, None] * unit_step
            limit = places[chosen] + np.minimum(found.excess, found.shift)[chosen, None] * back
            margin, some = places[chosen] + found.shift[chosen, None] * back, found.allowed[chosen] > 0
            width, opacity = 1 + 1.6 * self.ink, max(0.6, self.ink)
            made += [
                traces.segments(
                    "allowed shift", "allowed", limit[some], margin[some], MUTED, 1.7 * width, opacity=opacity
                ),
                traces.segments(f"excess{suffix}", "excess", places[chosen], limit, ALARM, width, opacity=opacity),
            ]
        return made

    @cached_property
    def _slack_moves(self) -> tuple[Ints, Floats, str]:
        """Each object's largest slack upward and downward, as a change of its score. Both panels draw them."""
        assert self.trained is not None
        chosen, suffix = self._largest(self.trained.largest_slacks)
        slacks = self.trained.fit.slacks[chosen]
        is_above = self.trained.ranks[chosen, None] > np.arange(slacks.shape[1])
        moves = np.concatenate([(slacks * is_above).max(axis=1), -(slacks * ~is_above).max(axis=1)])
        return np.concatenate([chosen, chosen])[moves != 0], moves[moves != 0], suffix

    def _largest(self, amounts: Floats) -> tuple[Ints, str]:
        """The objects to draw a segment for, and what the legend must add: hundreds would blot out the picture."""
        chosen = self.lit[amounts[self.lit] > 0]
        if len(chosen) <= MOST_SEGMENTS:
            return chosen, ""
        largest = chosen[np.argpartition(-amounts[chosen], FEW_SEGMENTS)[:FEW_SEGMENTS]]
        return np.union1d(largest, chosen[chosen == self.look.selected]), f", {FEW_SEGMENTS} largest"

    def _hover_texts(self) -> list[str]:
        data, shown, trained = self.data, self.shown, self.trained
        names = [plotted(name) for name in data.rank_names]
        ranks = data.ranks[shown].tolist()
        texts = [
            f"<b>{object_name(data, i)}</b> · {names[rank]}" for i, rank in zip(shown.tolist(), ranks, strict=True)
        ]
        if data.queries is not None:
            queries = data.queries[shown].tolist()
            texts = [f"{text}<br>{plotted(data.query_names[q])}" for text, q in zip(texts, queries, strict=True)]
        if trained is None or isinstance(trained, Voting):
            return texts
        measured = zip(texts, trained.scores[shown].tolist(), trained.roles[shown].tolist(), strict=True)
        texts = [f"{text}<br>score {number(score)} · {ROLE_NAMES[role]}" for text, score, role in measured]
        if found := trained.diagnosis:
            lines = np.column_stack([found.shift, found.allowed, found.excess])[shown]
            for place in np.flatnonzero(lines[:, 2]).tolist():
                texts[place] += "<br>TFM: shift {}, allowed {}, excess {}".format(*map(number, lines[place].tolist()))
        return texts
