"""The objects of a picture: which are drawn, how large, and with what text. Layers add their marks to them."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ordinal_core.arrays import Bools, Floats, Ints
from ordinal_core.data.dataset import Dataset
from ordinal_lab.figures import style, traces
from ordinal_lab.figures.style import FOCUS, MUTED, Trace
from ordinal_lab.models.explain import ROLE_NAMES
from ordinal_lab.models.trained import Model, Trained, Voting, object_name
from ordinal_lab.state.scene import Settings
from ordinal_lab.text import number, plotted

MAX_DRAWN = 10_000
# More objects than this are drawn with WebGL.
CROWD = 700
# Past the most segments, only a few of the largest are drawn.
MAX_SEGMENTS = 80
FEW_SEGMENTS = 30
# Past this many marks of one kind, outlines fade, and only the worst violators have one.
FEW_MARKS = 20
# A rank is rare if it has less than this share of the average rank's objects.
RARE_SHARE = 0.4


@dataclass(frozen=True)
class DrawOptions:
    """How to draw a picture.

    Attributes:
        layers: The names of the layers that are on.
        selected: The object that the user has selected.
        is_preview: Whether the picture is shown for one moment of a drag, and so needs no hover text.
        dimmed: Which objects are pale, and have no marks.
        threshold: The threshold whose tug of war is shown. Margins and support objects are then only its own.
        settings: The scene's settings, for a layer that has one of its own. A picture without a scene has the defaults.
    """

    layers: frozenset[str]
    selected: int | None = None
    is_preview: bool = False
    dimmed: Bools | None = None
    threshold: int | None = None
    settings: Settings = field(default_factory=Settings)

    def shows(self, layer: str) -> bool:
        """Say whether a layer is on."""
        return layer in self.layers


def drawn(data: Dataset, trained: Model | None, selected: int | None = None) -> Ints:
    """Return the objects to draw: all, or past the limit a fixed sample of which up to half are the worst violators."""
    if len(data) <= MAX_DRAWN:
        return np.arange(len(data))
    priority = np.random.RandomState(0).uniform(size=len(data))
    if trained and (diagnosis := trained.diagnosis):
        worst = diagnosis.violators[np.argsort(-diagnosis.excess[diagnosis.violators], kind="stable")]
        priority[worst[: MAX_DRAWN // 2]] = -1
    if selected is not None:
        priority[selected] = -2
    return np.sort(np.argpartition(priority, MAX_DRAWN)[:MAX_DRAWN])


def halo(name: str, places: Floats) -> Trace:
    """Draw the orange disc that marks what the user has clicked."""
    return traces.markers(name, "selected", places, "circle", 36, "rgba(255,170,0,0.35)", FOCUS, 2)


def numbers(data: Dataset, objects: Iterable[int]) -> Trace:
    """Write each object's number beside it in the plane, or above it on a line. Objects at one place share a label."""
    by_place: dict[tuple[float, ...], list[str]] = {}
    for index in objects:
        by_place.setdefault(tuple(data.features[index].tolist()), []).append(str(index))
    places = np.array(list(by_place)).reshape(-1, 2)
    texts = [", ".join(each) for each in by_place.values()]
    if not data.features[:, 1].any():
        return traces.labels("numbers", places + np.array([0, 0.5]), texts)
    return traces.labels("numbers", places, [traces.TEXT_GAP + text for text in texts], position="middle right")


class Objects:
    """The objects of one model, as all of its panels draw them.

    `shown` are the indices of those that are drawn, and `undimmed` of those among them that may have marks. A model
    that is not ordinal gives its `support`: which objects are shifted, and which lie on a margin.
    """

    def __init__(
        self,
        data: Dataset,
        model: Model | None,
        options: DrawOptions,
        shown: Ints | None = None,
        support: tuple[Bools, Bools] | None = None,
    ) -> None:
        self.data = data
        self.model = model
        self.options = options
        self.trained = model if isinstance(model, Trained) else None
        self.shown = drawn(data, model, options.selected) if shown is None else shown
        self.undimmed = self.shown if options.dimmed is None else self.shown[~options.dimmed[self.shown]]
        self.size = style.marker_size(len(self.shown))
        self.is_crowded = len(self.shown) > CROWD
        # Thousands of marks would hide the objects, so they fade as their number grows.
        self.mark_strength = round(min(1.0, max(0.22, 12 / (len(self.shown) + 1) ** 0.5)), 2)
        self._given_support = support
        self._rank_names = [plotted(name) for name in data.rank_names]
        self._hover = None if options.is_preview else np.array(self._hover_texts(), dtype=object)

        shown_ranks = data.ranks[self.shown]
        self._positions = [(shown_ranks == rank).nonzero()[0] for rank in range(len(data.rank_names))]
        self.counts = [len(positions) for positions in self._positions]
        present = [rank for rank, count in enumerate(self.counts) if count]
        rare_below = RARE_SHARE * len(self.shown) / max(1, len(present))
        self.rare_ranks = [rank for rank in present if self.counts[rank] < rare_below]
        self.common_ranks = [rank for rank in present if self.counts[rank] >= rare_below]
        self._sizes = [self._size_of_shapes(rank) for rank in range(len(self.counts))]

    def size_of(self, rank: int) -> float:
        """Return the size of a rank's shapes."""
        return self._sizes[rank]

    def _size_of_shapes(self, rank: int) -> float:
        """Work out that size. Rare ranks are larger, and so are triangles, which have half the area."""
        size = self.size
        if rank in self.rare_ranks:
            size = max(7.0, 1.3 * size)
        if style.rank_symbol(rank).startswith("triangle"):
            size *= 1.2
        return round(size, 1)

    def shapes(self, places: Floats, ranks: list[int]) -> list[Trace]:
        """Draw the objects of these ranks, each rank in its shape and colour."""
        made = []
        for rank in ranks:
            positions = self._positions[rank]
            if self.options.dimmed is None:
                made.append(self._shapes(places, rank, positions, is_dimmed=False))
            else:
                is_dimmed = self.options.dimmed[self.shown[positions]]
                made.append(self._shapes(places, rank, positions[~is_dimmed], is_dimmed=False))
                made.append(self._shapes(places, rank, positions[is_dimmed], is_dimmed=True))
        return made

    def _shapes(self, places: Floats, rank: int, positions: Ints, is_dimmed: bool) -> Trace:
        """Draw the objects at these positions in `shown`. Dimmed ones are pale, with a grey edge."""
        names = self._rank_names
        indices = self.shown[positions]
        trace = traces.markers(
            names[rank],
            "objects",
            places.take(indices, axis=0),
            style.rank_symbol(rank),
            self.size_of(rank),
            style.rank_colour(rank, len(names), 0.3 if is_dimmed else 1.0),
            MUTED if is_dimmed else style.rank_colour(rank, len(names), brightness=0.72),
            width=0.3 if self.is_crowded else 0.8,
            legend="legend2",
            legendrank=rank,
            customdata=indices,
        )
        if is_dimmed:
            trace["opacity"] = max(0.3, 0.55 * self.mark_strength)
        if self._hover is not None:
            trace |= {"hovertext": self._hover[positions].tolist(), "hoverinfo": "text"}
        return trace

    def selection(self, places: Floats) -> list[Trace]:
        """Draw the halo of the selected object, if there is one."""
        if self.options.selected is None:
            return []
        return [halo("selected", places[[self.options.selected]])]

    @cached_property
    def support(self) -> tuple[Ints, Ints]:
        """Return the undimmed support objects that are shifted, and those that lie on a margin."""
        threshold = self.options.threshold
        if self._given_support is not None:
            is_shifted, is_on_margin = self._given_support
        elif self.trained is None:
            return self.undimmed[:0], self.undimmed[:0]
        elif threshold is None:
            is_shifted = self.trained.largest_slacks > 0
            is_on_margin = self.trained.on_margin
        else:
            is_shifted = self.trained.fit.slacks[:, threshold] > 0
            is_on_margin = (self.trained.fit.multipliers[:, threshold] > 0) & ~is_shifted
        return self.undimmed[is_shifted[self.undimmed]], self.undimmed[is_on_margin[self.undimmed]]

    @cached_property
    def violators(self) -> Ints:
        """Return the undimmed objects that are shifted too far.

        Beside two crossed thresholds a whole rank breaks Theorem 3. The verdict says that, so those are left out.
        """
        diagnosis = self.trained.diagnosis if self.trained else None
        if diagnosis is None:
            return self.undimmed[:0]
        is_violator = (diagnosis.excess > 0) & (diagnosis.allowed >= 0)
        return self.undimmed[is_violator[self.undimmed]]

    @cached_property
    def drawn_slacks(self) -> tuple[Ints, str]:
        """Return the objects whose slack is drawn, and the words that the legend must add if some are left out."""
        options = self.options
        among = self.undimmed
        if self.trained is None:
            return among[:0], ""
        if not options.shows("slacks"):
            if options.selected is None or not options.shows("margins"):
                return among[:0], ""
            among = among[among == options.selected]
        amounts = self.trained.largest_slacks
        return self.largest(among[amounts[among] > 0], amounts, MAX_SEGMENTS, FEW_SEGMENTS)

    def largest(self, among: Ints, amounts: Floats, most: int, few: int, word: str = "largest") -> tuple[Ints, str]:
        """Thin out objects, and return them with the words that the legend must then add.

        Up to `most` are all kept. Of more, only the `few` with the largest `amounts` are, and the selected one.
        """
        if len(among) <= most:
            return among, ""
        largest = among[np.argpartition(-amounts[among], few)[:few]]
        return np.union1d(largest, among[among == self.options.selected]), f", {few} {word}"

    def _hover_texts(self) -> list[str]:
        """Return the text that appears on pointing at each shown object."""
        data = self.data
        shown = self.shown
        names = self._rank_names
        ranked = zip(shown.tolist(), data.ranks[shown].tolist(), strict=True)
        texts = [f"<b>{object_name(data, index)}</b> · {names[rank]}" for index, rank in ranked]
        if data.queries is not None:
            for position, query in enumerate(data.queries[shown].tolist()):
                texts[position] += f"<br>{plotted(data.query_names[query])}"
        if self.trained is None or isinstance(self.trained, Voting):
            return texts
        measured = zip(texts, self.trained.scores[shown].tolist(), self.trained.roles[shown].tolist(), strict=True)
        texts = [f"{text}<br>score {number(score)} · {ROLE_NAMES[role]}" for text, score, role in measured]
        if diagnosis := self.trained.diagnosis:
            positions = diagnosis.excess[shown].nonzero()[0]
            amounts = np.array([diagnosis.shift, diagnosis.allowed, diagnosis.excess]).T[shown[positions]]
            for position, own in zip(positions.tolist(), amounts.tolist(), strict=True):
                shift, allowed, excess = map(number, own)
                texts[position] += f"<br>TFM: shift {shift}, allowed {allowed}, excess {excess}"
        return texts
