"""Reading and writing the address of the Lessons page."""

from ordinal_core.errors import InputError, quoted
from ordinal_lab.engine.page import Context, Query
from ordinal_lab.features.stories.available import available_stories, find_step
from ordinal_lab.features.stories.homework import Homework, homework_of, with_homework
from ordinal_lab.features.stories.navigation import first_assigned_story, go_to
from ordinal_lab.features.stories.place import Place
from ordinal_lab.features.stories.story import OPENED_DECK, SETTINGS
from ordinal_lab.state import link, packing
from ordinal_lab.state.deck import Deck, OpenedDeck
from ordinal_lab.state.parts import State, link_names
from ordinal_lab.state.scene import Settings


def _with_linked_homework(state: State, query: Query, faults: list[str]) -> State:
    homework = Homework().updated(query, faults)
    state = with_homework(state, homework)
    stories = available_stories(state)
    for name in homework.lessons:
        if name not in stories:
            faults.append(f"This app has no lesson {quoted(name)}. Tell your teacher.")
    return state


def _linked_deck(packed: str) -> Deck:
    content = packing.inflated(packed, "Its deck is larger than a link may be. Ask for the deck's file.")
    return Deck.from_bytes(content, SETTINGS)


def _step_number(query: Query) -> int:
    """Return the number of the step that the link names, or 0 if no step can have it."""
    text = query.get("part", "1")
    return int(text) if text.isdecimal() and len(text) < 5 else 0


def read_link(context: Context, query: Query) -> State:
    """Open the homework, deck and step that a link names. Each part that cannot be opened gives a notice."""
    state = context.state
    faults: list[str] = []
    name = query.get("lesson")
    if query.keys() & link_names(Homework):
        state = _with_linked_homework(state, query, faults)
        name = name or first_assigned_story(state)
    if "deck" in query:
        try:
            state = state.put(OpenedDeck(_linked_deck(query["deck"])))
            name = name or OPENED_DECK
        except InputError as error:
            faults.append(str(error))
    is_presented = Settings().updated({"present": query.get("present", "0")}, faults).is_presenting
    state = state.set(Place, present=is_presented)
    context.notices += link.notices_of(faults)
    if name is None:
        return state
    asked = Place(name, _step_number(query))
    story, index = find_step(state, asked)
    if Place(story.name, index + 1) != asked:
        context.notices.append(f"There is no such step of the lesson {quoted(name)}, so this is a first step.")
    return go_to(context.at(state), story.name, index + 1)


def write_link(context: Context) -> dict[str, str]:
    """Return the parameters of a link to the current step, with its homework or deck."""
    place = context[Place]
    query = place.query() | homework_of(context.state).query()
    if place.present:
        query["present"] = "1"
    if place.lesson == OPENED_DECK and (packed := context[OpenedDeck].deck.packed):
        query["deck"] = packed
    return query
