"""Adding the current scene to the user's deck. The Playground and the comparison both offer it."""

from dataclasses import replace

from ordinal_lab.engine.page import Context, Handler
from ordinal_lab.features.plane.compared import Compared
from ordinal_lab.models.what_if_words import chain_in_words
from ordinal_lab.state.deck import LONGEST_CAPTION, OwnDeck, Slide
from ordinal_lab.state.parts import State
from ordinal_lab.state.scene import Settings
from ordinal_lab.text import plain, shortened


def button_label(context: Context) -> str:
    count = len(context[OwnDeck].deck.slides)
    return f"Add to my deck ({count})" if count else "Add to my deck"


def deck_events(route: str) -> dict[str, Handler]:
    """Return the event that adds the scene to the deck, as a slide of the page at `route`."""

    def add(context: Context, _: object) -> State:
        deck = context[OwnDeck].deck
        chain = chain_in_words(context.points)
        title = context.points.title.replace("(edited)", f"({chain})") if chain else context.points.title
        caption = f"{title}, C = {plain(context.settings.C)}"
        slide = replace(
            Slide.of(context.state, route, [Settings, Compared]), caption=shortened(caption, LONGEST_CAPTION)
        )
        return context.state.put(OwnDeck(deck.with_slides([*deck.slides, slide])))

    return {"add to deck": add}
