"""A lecturer's deck: scenes with captions, as plain data. docs/formats.md describes its file and its link."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Annotated, Any, ClassVar, Literal
from urllib.parse import parse_qsl, urlencode

import msgspec

from ordinal_core.data import documents
from ordinal_core.data.generators import Recipe
from ordinal_core.errors import InputError
from ordinal_lab.state import link, packing, scene_file
from ordinal_lab.state.edits import MAX_DRAGGED
from ordinal_lab.state.fields import Field
from ordinal_lab.state.files import Files
from ordinal_lab.state.parts import Part, State, setting
from ordinal_lab.state.scene import Plane, Settings, with_sharing

KIND = "ordinal-lab deck"
VERSION = 2
MAX_SLIDES = 100
MAX_BYTES = 1_500_000
LONGEST_CAPTION = 300
LONGEST_NOTES = 2_000
LONGEST_TITLE = 100
HELD = {"verdict": "Verdict", "left": "Left panel", "right": "Right panel"}


@dataclass(frozen=True)
class Slide:
    """One step of a deck: a scene with its caption and notes.

    `scene` is the query of a link. Edited points and the user's data are in `points`, packed as in a link. `hold` names
    what stays hidden until the lecturer reveals it.

    A slide may instead name an installed `lesson`, and the key of its `step`. A caption then replaces its title.
    """

    scene: str
    page: Literal["playground", "compare"] = "playground"
    points: str = ""
    caption: Annotated[str, msgspec.Meta(max_length=LONGEST_CAPTION)] = ""
    notes: Annotated[str, msgspec.Meta(max_length=LONGEST_NOTES)] = ""
    hold: tuple[Literal["verdict", "left", "right"], ...] = ()
    lesson: Annotated[str, msgspec.Meta(max_length=LONGEST_CAPTION)] = ""
    step: Annotated[str, msgspec.Meta(max_length=LONGEST_NOTES)] = ""

    @classmethod
    def of(cls, state: State, page: Any, kinds: Iterable[type[Part]]) -> "Slide":
        """Make a slide from the scene that `state` shows."""
        points = state[Plane].points
        is_packed = points.needs_listing
        if is_packed and not points.is_editable:
            raise InputError(f"A step of a deck holds at most {MAX_DRAGGED:,} of your own points. Use fewer.")
        state = with_sharing(state, points, True)  # the slide holds the points anyway, and so may hold their ghost
        query = link.to_query(state.set(Settings, is_presenting=False, hidden=frozenset()), kinds)
        scene = urlencode({name: text for name, text in query.items() if name not in ("scene", "unlinked")})
        return cls(scene, page, link.packed(points) if is_packed else "")

    @property
    def query(self) -> dict[str, str]:
        return {name: text for name, text in parse_qsl(self.scene) if name not in ("present", "hide")}

    @property
    def source(self) -> str | Recipe | None:
        return scene_file.read_source(self.query)

    def check(self, kinds: Iterable[type[Part]]) -> None:
        """Raise InputError if the slide is damaged. Its points are not generated, because that can be slow."""
        faults: list[str] = []
        scene_file.read_source(self.query, faults)
        for kind in kinds:
            kind().updated(self.query, faults)
        too_long = f"It has more than {MAX_DRAGGED:,} points."
        if self.points and not packing.inflated(self.points, too_long, MAX_DRAGGED // link.MAX_LINKED):
            faults.append("Its points are cut short.")
        if faults:
            raise InputError(f"One of its scenes is damaged: {faults[0]}")

    def state(self, kinds: Iterable[type[Part]]) -> State:
        """Build the slide's scene. Raises InputError if any part of it cannot be restored."""
        query = self.query
        known = []
        if self.points:
            known.append(link.unpacked(self.points, self.source, most=MAX_DRAGGED))
            query["unlinked"] = known[0].tag
        state, faults = link.from_query(State(), query, kinds, known)
        if faults:
            raise InputError(faults[0].replace("Part of the link was ignored.", "Its scene is damaged:"))
        return state


@dataclass(frozen=True)
class Deck:
    """A titled sequence of slides."""

    title: Annotated[str, msgspec.Meta(max_length=LONGEST_TITLE)] = "My deck"
    slides: tuple[Slide, ...] = ()

    def to_bytes(self) -> bytes:
        return msgspec.json.encode({"format": KIND, "version": VERSION, **vars(self)})

    @classmethod
    def from_bytes(cls, content: bytes, kinds: Iterable[type[Part]]) -> "Deck":
        """Read and check a deck. The points of a slide are made only when it is shown."""
        if len(content) > MAX_BYTES:
            raise InputError(f"This is too large to be a deck: the limit is {MAX_BYTES / 1e6:g} MB.")
        with documents.reading(content, KIND, VERSION) as document:
            documents.check_count(documents.convert(document["slides"], list, "a list of steps"), "steps", MAX_SLIDES)
            deck = msgspec.json.decode(msgspec.json.encode(document), type=cls)
            kinds = list(kinds)
            for slide in deck.slides:
                slide.check(kinds)
            return deck

    def with_slides(self, slides: Iterable[Slide]) -> "Deck":
        """Return the deck with these slides instead. Raises InputError if it would be too large."""
        deck = replace(self, slides=tuple(slides))
        if len(deck.slides) > MAX_SLIDES or len(deck.to_bytes()) > MAX_BYTES:
            raise InputError(
                f"A deck holds {MAX_SLIDES} steps and {MAX_BYTES / 1e6:g} MB. Save this one under Teach, and "
                "remove some steps."
            )
        return deck

    @property
    def packed(self) -> str | None:
        """The deck compressed for a link, or None if it is too long for one."""
        content = self.to_bytes()
        text = packing.deflated(content)
        return text if packing.is_short_enough(text, content) else None


class SavedDeck(Field):
    """The field type of a setting that holds a deck."""

    def read(self, name: str, value: Any) -> Deck:
        raise TypeError(name)

    def save(self, value: Deck, files: Files) -> Any:
        return msgspec.to_builtins(value)

    def load(self, name: str, saved: Any, files: Files) -> Deck:
        return msgspec.json.decode(msgspec.json.encode(saved), type=Deck)


@dataclass(frozen=True)
class OwnDeck(Part):
    """The deck that the user is writing, shared by all tabs of the browser."""

    lasting: ClassVar[bool] = True

    deck: Deck = setting(Deck(), SavedDeck(), name="own_deck", fit=True, linked=False)

    def merged(self, base: "OwnDeck", theirs: "OwnDeck") -> "OwnDeck":
        """Keep the slides that either tab has added, and drop those that either has removed or rewritten."""
        if self == base:
            return theirs
        in_this_tab = Counter(self.deck.slides)
        in_base = Counter(base.deck.slides)
        in_other_tab = Counter(theirs.deck.slides)
        # Begin with this tab's slides, and do what only the other tab has done.
        added = (in_other_tab - in_base) - (in_this_tab - in_base)
        dropped = (in_base - in_other_tab) - (in_base - in_this_tab)
        slides = []
        for slide in self.deck.slides:
            if dropped[slide] > 0:
                dropped[slide] -= 1
            else:
                slides.append(slide)
        for place, slide in enumerate(theirs.deck.slides):
            if added[slide] > 0:
                added[slide] -= 1
                slides.insert(place, slide)
        title = theirs.deck.title if self.deck.title == base.deck.title else self.deck.title
        return OwnDeck(Deck(title, tuple(slides)))


@dataclass(frozen=True)
class OpenedDeck(Part):
    """A deck that was opened from a link. It is stored apart from the deck that the user is writing."""

    deck: Deck = setting(Deck(), SavedDeck(), name="opened_deck", linked=False)
