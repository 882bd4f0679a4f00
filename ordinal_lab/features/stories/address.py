"""Reading and writing the address of the Lessons page."""

from ordinal_core.errors import InputError, quoted
from ordinal_lab.engine.page import Context, Query
from ordinal_lab.features.stories.available import available_stories, find_step
from ordinal_lab.features.stories.homework import Homework, assigned_stories, homework_of, with_homework
from ordinal_lab.features.stories.navigation import go_to
from ordinal_lab.features.stories.place import Place
from ordinal_lab.features.stories.story import OPENED_DECK, SETTINGS
from ordinal_lab.state import link
from ordinal_lab.state.deck import Deck, OpenedDeck
from ordinal_lab.state.parts import State, link_names
from ordinal_lab.state.scene import Settings


def follow_link(context: Context, query: Query) -> State:
    state, faults, name = context.state, list[str](), query.get("lesson")
    if query.keys() & link_names(Homework):
        homework = Homework().updated(query, faults)
        state = with_homework(state, homework)
        unknown = [each for each in homework.lessons if each not in available_stories(state)]
        faults += [f"This app has no lesson {quoted(each)}. Tell your teacher." for each in unknown]
        name = name or next((each for each in assigned_stories(homework) if each not in unknown), None)
    if "deck" in query:
        try:
            content = link.inflated(query["deck"], "Its deck is larger than a link may be. Ask for the deck's file.")
            state, name = state.put(OpenedDeck(Deck.from_bytes(content, SETTINGS))), name or OPENED_DECK
        except InputError as error:
            faults.append(str(error))
    present = Settings().updated({"present": query.get("present", "0")}, faults).present
    context.notices += link.ignored(faults)
    if name is None:
        return state.set(Place, present=present)
    asked = query.get("part", "1")
    story, part = find_step(state, place := Place(name, int(asked) if asked.isdecimal() and len(asked) < 5 else 0))
    if Place(story.name, part + 1) != place:
        context.notices.append(f"There is no such step of the lesson {quoted(name)}, so this is a first step.")
    return go_to(context.at(state.set(Place, present=present)), story.name, part + 1)


def link_query(context: Context) -> dict[str, str]:
    deck = context[OpenedDeck].deck.packed if context[Place].lesson == OPENED_DECK else None
    optional = {"present": "1" * context[Place].present, "deck": deck}
    return (
        context[Place].query()
        | homework_of(context.state).query()
        | {name: text for name, text in optional.items() if text}
    )
