"""The objects and their marks: rank shapes, support marks, slacks and violators. Both panels use these."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ordinal_core.arrays import Bools, Floats, Ints
from ordinal_core.data.dataset import Dataset
from ordinal_lab.figures import style, traces
from ordinal_lab.figures.style import ALARM, FOCUS, INK, MUTED, Trace
from ordinal_lab.models.explain import ROLE_NAMES
from ordinal_lab.models.trained import Model, Trained, Voting, object_name
from ordinal_lab.text import number, plotted

MOST_DRAWN = 10_000
CROWD = 700
MOST_SEGMENTS, FEW_SEGMENTS, WORST_VIOLATORS = 80, 30, 5
# Past this many, marks of one kind give way: outlines fade, and only the worst violators have one.
FEW_MARKS = 20
# A rank is rare if it has less than this share of the average rank's objects.
RARE_SHARE = 0.4
GLOW = "rgba(235,50,65,0.24)"


@dataclass(frozen=True)
class Look:
    """How to draw. A `draft` is shown for one moment of a drag, and has no hover text.

    With a `threshold` in focus, margins and support objects are only its own.
    """

    layers: frozenset[str]
    selected: int | None = None
    draft: bool = False
    dimmed: Bools | None = None
    threshold: int | None = None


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
    return traces.markers(name, "selected", places, "circle", 36, "rgba(255,170,0,0.35)", FOCUS, 2)


def numbers(data: Dataset, objects: Iterable[int]) -> Trace:
    """Each object's number beside it in the plane, or above it on a line. Twins share one label."""
    twins: dict[tuple[float, ...], list[str]] = {}
    for j in objects:
        twins.setdefault(tuple(data.features[j].tolist()), []).append(str(j))
    places, texts = np.array(list(twins)).reshape(-1, 2), [", ".join(each) for each in twins.values()]
    if not data.features[:, 1].any():
        return traces.labels("numbers", places + np.array([0, 0.5]), texts)
    return traces.labels("numbers", places, ["\u00a0" * 5 + text for text in texts], position="middle right")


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
        self._counts = np.bincount(data.ranks[self.shown], minlength=len(data.rank_names)).tolist()
        self._rare_below = RARE_SHARE * len(self.shown) / max(1, sum(map(bool, self._counts)))
        self._hover = None if look.draft else np.array(self._hover_texts(), dtype=object)

    def _is_rare(self, rank: int) -> bool:
        return bool(self._counts[rank] < self._rare_below)

    def _size_of(self, rank: int) -> float:
        """A triangle has half the area of the other shapes."""
        size = max(7.0, 1.3 * self.size) if self._is_rare(rank) else self.size
        return round(1.2 * size if style.rank_symbol(rank).startswith("triangle") else size, 1)

    def with_marks(self, places: Floats, support: tuple[Bools, Bools] | None = None) -> list[Trace]:
        """Rare ranks are drawn last. `support` says which objects are shifted and which are on a margin."""
        is_shifted, on_margin = support or self._support
        made, rank_of = self._glow(places), self.data.ranks
        has_support = "support" in self.look.layers
        violators, suffix = self._outlined_violators
        shifted = self.lit[is_shifted[self.lit] & has_support]
        name = "violator" if self.trained and self.trained.strategy == "tfm" else "violator in TFM"
        marked, boldness = [], round(min(1.0, (FEW_MARKS / (len(shifted) + 1)) ** 0.5), 2)
        outline: dict[str, Any] = {
            "colour": INK,
            "width": max(0.5, 1.8 * boldness),
            "opacity": min(1.0, 0.3 + boldness),
        }
        for rank in sorted(range(len(self._counts)), key=self._is_rare):
            size, symbol = self._size_of(rank), style.rank_symbol(rank)
            made += self._shapes(places, rank)
            if len(own := shifted[rank_of[shifted] == rank]):
                made.append(traces.rings("support, shifted", "shifted", places[own], size, symbol=symbol, **outline))
            if len(own := violators[rank_of[violators] == rank]):
                marked.append(
                    traces.rings(name + suffix, "violators", places[own], max(8, size + 1), ALARM, 2.2, symbol)
                )
        if has_support:
            holding, size = places[self.lit[on_margin[self.lit]]], max(13.0, 1.5 * self.size + 7 * self.ink)
            marked.append(traces.rings("support, on margin", "on-margin", holding, size, INK, 1.8))
        if self.look.selected is not None:
            marked.append(halo("selected", places[[self.look.selected]]))
        return made + marked

    def _shapes(self, places: Floats, rank: int) -> list[Trace]:
        """Dimmed objects are ghosts: pale, with a grey edge."""
        made, names = [], self.data.rank_names
        own = np.flatnonzero(self.data.ranks[self.shown] == rank)
        dimmed = None if self.look.dimmed is None else self.look.dimmed[self.shown[own]]
        for is_ghost, chosen in [(False, own)] if dimmed is None else [(False, own[~dimmed]), (True, own[dimmed])]:
            indices = self.shown[chosen]
            trace = traces.markers(
                plotted(names[rank]),
                "objects",
                places[indices],
                style.rank_symbol(rank),
                self._size_of(rank),
                style.rank_colour(rank, len(names), 0.3 if is_ghost else 1.0),
                MUTED if is_ghost else style.rank_colour(rank, len(names), brightness=0.72),
                width=0.3 if self.crowded else 0.8,
                legend="legend2",
                legendrank=rank,
                customdata=indices,
                opacity=max(0.3, 0.55 * self.ink) if is_ghost else 1,
            )
            if self._hover is not None:
                trace |= {"hovertext": self._hover[chosen].tolist(), "hoverinfo": "text"}
            made.append(trace)
        return made

    @cached_property
    def _support(self) -> tuple[Bools, Bools]:
        trained, i = self.trained, self.look.threshold
        if trained is None:
            return np.zeros(len(self.data), dtype=bool), np.zeros(len(self.data), dtype=bool)
        if i is None:
            return trained.roles == 2, trained.on_margin
        is_shifted = trained.fit.slacks[:, i] > 0
        return is_shifted, (trained.fit.multipliers[:, i] > 0) & ~is_shifted

    @cached_property
    def _violators(self) -> Ints:
        """Those that are shifted too far. Beside a reversed layer a whole rank fails, which the verdict says."""
        found = self.trained.diagnosis if self.trained and "violators" in self.look.layers else None
        return self.lit[:0] if found is None else self.lit[((found.excess > 0) & (found.allowed >= 0))[self.lit]]

    @cached_property
    def _outlined_violators(self) -> tuple[Ints, str]:
        found = self.trained.diagnosis if self.trained else None
        return (
            self._largest(self._violators, found.excess, FEW_MARKS, FEW_MARKS, "worst") if found else (self.lit[:0], "")
        )

    @cached_property
    def outvoted(self) -> Ints:
        """The model's ranks to point at as the cause of disorder."""
        return self.trained.outvoted if self.trained and "disorder" in self.look.layers else self.lit[:0]

    def _glow(self, places: Floats) -> list[Trace]:
        if self.trained is None or len(self.outvoted) == 0 or self.look.threshold is not None:
            return []
        glows = np.zeros(len(self._counts), dtype=bool)
        glows[[rank for rank in self.trained.present[self.outvoted].tolist() if self._counts[rank] <= FEW_MARKS]] = True
        own, size = self.lit[glows[self.data.ranks[self.lit]]], max(16.0, 2.9 * self.size)
        return [traces.markers("outvoted rank", "outvoted", places[own], "circle", size, GLOW, ALARM, 1.2)]

    def slacks(self, places: Floats, unit_step: Floats, is_plane: bool = False) -> list[Trace]:
        """A segment from a shifted object to its margin. For a violator it is cut into allowed and excess.

        Without their layer, only the selected object and the worst violators have one; in a full plane, only the first.
        """
        if self.trained is None:
            return []
        objects, moves, suffix = self._slack_moves
        starts, found = places[objects], self.trained.diagnosis
        ends = starts + moves[:, None] * unit_step
        made = [traces.segments(f"slack{suffix}", "slacks", starts, ends, MUTED, 1.4, opacity=max(0.6, self.ink))]
        if found and self.trained.strategy == "tfm" and len(self._violators):
            most = (MOST_SEGMENTS, FEW_SEGMENTS) if "slacks" in self.look.layers else (WORST_VIOLATORS,) * 2
            chosen, suffix = self._largest(self._violators, found.excess, *most)
            if is_plane and "slacks" not in self.look.layers and len(self.shown) > 3 * FEW_MARKS:
                chosen = chosen[chosen == self.look.selected]
            back = -found.side[chosen, None] * unit_step
            limit = places[chosen] + found.excess[chosen, None] * back
            margin, width = places[chosen] + found.shift[chosen, None] * back, 1.2 + 1.2 * self.ink
            some = (found.allowed[chosen] > 0) & (chosen[:, None] == objects).any(axis=1)
            made += [
                traces.segments("allowed shift", "allowed", limit[some], margin[some], MUTED, 1.7 * width),
                traces.segments(f"excess{suffix}", "excess", places[chosen], limit, ALARM, width),
            ]
        return made

    @cached_property
    def _slack_moves(self) -> tuple[Ints, Floats, str]:
        """Each object's largest slack upward and downward, as a change of its score. Both panels draw them."""
        assert self.trained is not None
        layers = self.look.layers
        among = self.lit if "slacks" in layers else self.lit[(self.lit == self.look.selected) & ("margins" in layers)]
        amounts = self.trained.largest_slacks
        chosen, suffix = self._largest(among[amounts[among] > 0], amounts, MOST_SEGMENTS, FEW_SEGMENTS)
        slacks = self.trained.fit.slacks[chosen]
        is_above = self.trained.ranks[chosen, None] > np.arange(slacks.shape[1])
        moves = np.concatenate([(slacks * is_above).max(axis=1), -(slacks * ~is_above).max(axis=1)])
        return np.concatenate([chosen, chosen])[moves != 0], moves[moves != 0], suffix

    def _largest(self, among: Ints, amounts: Floats, most: int, few: int, word: str = "largest") -> tuple[Ints, str]:
        """All of them, or past `most` the `few` largest and the selected one; and what the legend must add."""
        if len(among) <= most:
            return among, ""
        largest = among[np.argpartition(-amounts[among], few)[:few]]
        return np.union1d(largest, among[among == self.look.selected]), f", {few} {word}"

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
