"""The events with which a teacher edits their deck, or replaces it."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from ordinal_core.errors import InputError, quoted
from ordinal_lab.engine.page import Context, Event, Handler
from ordinal_lab.features.stories.catalogue import catalogue
from ordinal_lab.features.stories.story import SETTINGS
from ordinal_lab.features.tables import uploads
from ordinal_lab.state.deck import HELD, LONGEST_CAPTION, LONGEST_NOTES, LONGEST_TITLE, Deck, OpenedDeck, OwnDeck, Slide
from ordinal_lab.state.fields import Subset, Text
from ordinal_lab.state.parts import State

_SLIDE_FIELDS = {"caption": Text(LONGEST_CAPTION), "notes": Text(LONGEST_NOTES), "hold": Subset(HELD)}


def _rename_deck(context: Context, event: Event) -> State:
    title = Text(LONGEST_TITLE).read("The title", event["value"]).strip() or Deck().title
    return context.state.put(OwnDeck(replace(context[OwnDeck].deck, title=title)))


def _changing_slides(change: Callable[[list[Slide], int, Event], None]) -> Handler:
    """Return a handler that lets `change` alter a copy of the slides, at the event's index."""

    def handle(context: Context, event: Event) -> State:
        deck = context[OwnDeck].deck
        slides = list(deck.slides)
        index = range(len(slides))[event["index"]]  # if there is no such slide, the IndexError drops the event
        change(slides, index, event)
        return context.state.put(OwnDeck(deck.with_slides(slides)))

    return handle


def _edit_slide(slides: list[Slide], index: int, event: Event) -> None:
    name = event["name"]
    value: Any = _SLIDE_FIELDS[name].read(f"The {name}", event["value"])
    if name == "hold":
        value = tuple(sorted(value))
    slides[index] = replace(slides[index], **{name: value})


def _move_slide(slides: list[Slide], index: int, event: Event) -> None:
    slide = slides.pop(index)
    slides.insert(max(0, index + event["by"]), slide)


def _remove_slide(slides: list[Slide], index: int, _: Event) -> None:
    del slides[index]


def _replace_deck(context: Context, deck: Deck) -> State:
    old = context[OwnDeck].deck
    if old.slides:
        context.notices.append(
            f"{quoted(deck.title)} has taken the place of {quoted(old.title)}. Undo brings that one back."
        )
    return context.state.put(OwnDeck(deck))


def _open_deck_file(context: Context, event: Event) -> State:
    file = uploads.file_of(event)
    try:
        return _replace_deck(context, Deck.from_bytes(file.content, SETTINGS))
    except InputError as error:
        raise uploads.not_opened(file, error) from None


def _keep_linked_deck(context: Context, _: Event) -> State:
    return _replace_deck(context, context[OpenedDeck].deck)


def with_steps_of(state: State, lesson: str, places: Iterable[int]) -> State:
    """Add these steps of an installed lesson or lecture to the end of the user's deck."""
    deck = state[OwnDeck].deck
    steps = catalogue().stories[lesson].steps
    added = [Slide("", lesson=lesson, step=steps[place].key) for place in places]
    return state.put(OwnDeck(deck.with_slides([*deck.slides, *added])))


def _copy_lecture(context: Context, event: Event) -> State:
    story = catalogue().stories[event["lesson"]]
    context.notices.append(f"The {len(story.steps)} steps of {quoted(story.title)} were added to your deck, below.")
    return with_steps_of(context.state, story.name, range(len(story.steps)))


DECK_EVENTS: dict[str, Handler] = {
    "copy lecture": _copy_lecture,
    "deck title": _rename_deck,
    "edit slide": _changing_slides(_edit_slide),
    "move slide": _changing_slides(_move_slide),
    "remove slide": _changing_slides(_remove_slide),
    "deck file": _open_deck_file,
    "keep deck": _keep_linked_deck,
}
