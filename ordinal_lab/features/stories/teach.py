"""What the engine needs to know of the teacher's page: their deck, the homework they set, and the hand-ins."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import msgspec

from ordinal_core.errors import InputError
from ordinal_lab.engine.page import Context, Event, Handler, Page
from ordinal_lab.engine.tasks import Task
from ordinal_lab.features.stories import hand_in
from ordinal_lab.features.stories.class_results import ClassResults
from ordinal_lab.features.stories.grading import grade
from ordinal_lab.features.stories.homework import EXERCISE_TITLES, Homework
from ordinal_lab.features.stories.place import Place
from ordinal_lab.features.stories.story import SETTINGS
from ordinal_lab.features.tables import uploads
from ordinal_lab.models.progress import Report, unreported
from ordinal_lab.state import fields
from ordinal_lab.state.deck import HELD, LONGEST_CAPTION, LONGEST_NOTES, LONGEST_TITLE, Deck, OpenedDeck, OwnDeck, Slide
from ordinal_lab.state.fields import Attachment, Choice, Maybe, Several, Subset, Switch, Text
from ordinal_lab.state.files import File
from ordinal_lab.state.parts import Part, State, setting

MOST_HAND_INS = 1_000
TASKS = {"deck": "Lectures and decks", "homework": "Set homework", "hand-ins": "Collect hand-ins"}
_Bundle = list[tuple[str, bytes]]


@dataclass(frozen=True)
class Teaching(Part):
    """The homework that is being set, and the `hand_ins` so far as one file."""

    task: str = setting("deck", Choice(TASKS), "Task")
    lessons: tuple[str, ...] = setting(
        ("disorder", "theorem"), Several(Text(300), 50), name="set_lessons", linked=False
    )
    exercises: frozenset[str] = setting(
        frozenset(EXERCISE_TITLES), Subset(EXERCISE_TITLES), "Exercises", name="set_exercises", linked=False
    )
    seed: int = setting(
        1, fields.SEED, "Seed", name="set_seed", linked=False, help="Another seed gives every student new scenes."
    )
    hand_ins: File | None = setting(None, Maybe(Attachment()), fit=True, linked=False)

    @property
    def homework(self) -> Homework:
        return Homework(self.lessons, self.exercises, self.seed)


def _unbundled(bundle: File | None) -> _Bundle:
    return msgspec.msgpack.decode(bundle.content, type=_Bundle) if bundle else []


def _grade(bundle: File, report: Report = unreported) -> ClassResults:
    return grade(tuple(File(*each) for each in _unbundled(bundle)), report)


def class_results(context: Context) -> ClassResults | None:
    bundle = context[Teaching].hand_ins
    return context.result(Task(_grade, (bundle,), "Grading the hand-ins", seconds=4, reports=True)) if bundle else None


def _collect(context: Context, event: Event) -> State:
    """Of a file that is too large only enough is kept to say so."""
    new = [Attachment().read("file", each) for each in event["value"]]
    files = _unbundled(context[Teaching].hand_ins) + [
        (each.name, each.content[: hand_in.MOST_BYTES + 1]) for each in new
    ]
    if len(files) > MOST_HAND_INS:
        raise InputError(
            f"That would make {len(files):,} hand-ins, past the limit of {MOST_HAND_INS:,}. Clear some first."
        )
    return context.state.set(Teaching, hand_ins=File("hand-ins", msgspec.msgpack.encode(files)))


def _on_slides(change: Callable[[list[Slide], int, Event], object]) -> Handler:
    def handle(context: Context, event: Event) -> State:
        deck = context[OwnDeck].deck
        slides = list(deck.slides)
        change(slides, range(len(slides))[event["index"]], event)
        return context.state.put(OwnDeck(deck.with_slides(slides)))

    return handle


def _edit(slides: list[Slide], index: int, event: Event) -> None:
    name, kinds = event["name"], {"caption": Text(LONGEST_CAPTION), "notes": Text(LONGEST_NOTES), "hold": Subset(HELD)}
    value: Any = kinds[name].read(f"The {name}", event["value"])
    value = tuple(sorted(value)) if name == "hold" else value
    slides[index] = replace(slides[index], **{name: value})


def _replace_deck(context: Context, deck: Deck) -> State:
    if context[OwnDeck].deck.slides:
        context.notices.append(
            uploads.replaced(context[OwnDeck].deck.title, deck.title).replace(", with your choices", "")
        )
    return context.state.put(OwnDeck(deck))


def _open_deck(context: Context, event: Event) -> State:
    file = uploads.file_of(event)
    try:
        return _replace_deck(context, Deck.from_bytes(file.content, SETTINGS))
    except InputError as error:
        raise uploads.not_opened(file, error) from None


def _play(context: Context, event: Event) -> State:
    context.destinations.append("lessons")
    return context.state.put(Place(event["lesson"], event.get("part", 1), Switch().read("present", event["present"])))


TEACH = Page(
    "teach",
    "Teach",
    (Teaching, OwnDeck),
    events={
        "deck title": lambda context, event: context.state.put(
            OwnDeck(
                replace(
                    context[OwnDeck].deck,
                    title=Text(LONGEST_TITLE).read("The title", event["value"]).strip() or Deck().title,
                )
            )
        ),
        "edit slide": _on_slides(_edit),
        "move slide": _on_slides(
            lambda slides, index, event: slides.insert(max(0, index + event["by"]), slides.pop(index))
        ),
        "remove slide": _on_slides(lambda slides, index, _: slides.pop(index)),
        "deck file": _open_deck,
        "keep deck": lambda context, _: _replace_deck(context, context[OpenedDeck].deck),
        "play": _play,
        "collect": _collect,
    },
    has_forms=True,
    needs=lambda context: context[Teaching].task == "hand-ins" and class_results(context),
)
