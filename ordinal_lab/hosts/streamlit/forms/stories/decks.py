"""The lecture that comes with the app, and the user's own deck."""

from dataclasses import replace
from functools import partial

import streamlit as st

from ordinal_core.data.generators import GENERATORS, Recipe
from ordinal_core.errors import InputError, counted
from ordinal_lab.engine.page import Context
from ordinal_lab.features.stories.catalogue import catalogue
from ordinal_lab.features.stories.slides import step_of
from ordinal_lab.features.stories.story import OPENED_DECK, OWN_DECK, Story
from ordinal_lab.features.stories.thumbnails import thumbnail_of
from ordinal_lab.figures.thumbnail import WIDTH
from ordinal_lab.hosts.streamlit.bound import bound, section
from ordinal_lab.hosts.streamlit.files import download, file_picker
from ordinal_lab.hosts.streamlit.room import app_address
from ordinal_lab.hosts.streamlit.session import sender
from ordinal_lab.hosts.streamlit.tables import heading, text_table
from ordinal_lab.state.deck import HELD, LONGEST_CAPTION, LONGEST_NOTES, LONGEST_TITLE, Deck, OpenedDeck, OwnDeck, Slide
from ordinal_lab.state.presets import OPENING, PRESETS
from ordinal_lab.state.scene import Settings
from ordinal_lab.text import file_name, plain, threshold_name

KEYS = "A clicker, PageDown and PageUp, the arrows or Space step through it. F fills the screen, and N shows the notes."
HOW_TO_ADD = (
    "It is empty. Copy a lecture above, or press Add to my deck: under Share in the Playground and on TFM vs FFM, or "
    "under My work in a lesson."
)


def _play_buttons(name: str) -> None:
    st.button("Present", f"present-{name}", on_click=sender("play", lesson=name, present=True), type="primary")
    st.button("Read with notes", f"read-{name}", on_click=sender("play", lesson=name, present=False))


def lectures(context: Context) -> None:
    """Show each story that is made to be presented, and the deck that came by a link."""
    for story in catalogue().stories.values():
        if story.is_talk:
            _lecture(context, story)
    linked_deck = context[OpenedDeck].deck
    if linked_deck.slides:
        heading(linked_deck.title, f"{counted(len(linked_deck.slides), 'step')}, from a link.")
        with st.container(horizontal=True):
            _play_buttons(OPENED_DECK)
            st.button("Make it my deck", on_click=sender("keep deck"))


def _lecture(context: Context, story: Story) -> None:
    length = counted(len(story.steps), "step")
    if minutes := sum(step.minutes for step in story.steps):
        length += f", {minutes:g} minutes"
    heading(story.title, f"{length}. {KEYS}")
    with st.container(horizontal=True):
        _play_buttons(story.name)
        about = "Add its steps to your deck, where you can drop, reorder and retitle them, and put your own between"
        st.button("Copy to my deck", f"copy-{story.name}", about, on_click=sender("copy lecture", lesson=story.name))
    if container := section(context, f"notes-{story.name}"[:40], "Plan and notes"):
        with container:
            _plan(story)


def _plan(story: Story) -> None:
    """Show a table of the steps, with the minute at which each begins and its notes."""
    rows = []
    minute = 0.0
    for number, step in enumerate(story.steps, 1):
        rows.append({"Step": str(number), "Minute": f"{minute:g}", "Title": step.title, "Notes": step.notes})
        minute += step.minutes
    text_table(rows)


def own_deck(context: Context) -> None:
    """Show the user's deck, with the controls to edit, save and replace it."""
    deck = context[OwnDeck].deck
    about = "This browser stores it. To take it elsewhere, save its file or copy its link."
    if not deck.slides:
        about = f"{HOW_TO_ADD} {about}"
    heading("My deck", about)
    if deck.slides:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            bound(
                st.text_input,
                "Title",
                "deck-title",
                deck.title,
                sender("deck title"),
                max_chars=LONGEST_TITLE,
                width=320,
            )
            _play_buttons(OWN_DECK)
            download("Save deck file", deck.to_bytes, f"{file_name(deck.title) or 'deck'}.json", key="deck-download")
            _link_menu(deck)
    for index, slide in enumerate(deck.slides):
        _slide_editor(index, slide, index == len(deck.slides) - 1)
    with st.container(width=420):
        file_picker("Open a deck file", "deck file", None)


def _link_menu(deck: Deck) -> None:
    with st.popover("Link"), st.container(width=400, key="deck-link"):
        if packed := deck.packed:
            st.text("It holds the whole deck, with your notes and any points of your own.")
            st.code(f"{app_address()}/lessons?deck={packed}&present=1", None)
        else:
            st.text("This deck is too large for a link. Pass on its file.")


def _data_title(slide: Slide) -> str:
    """Name a slide's data without making its points."""
    source = slide.source
    if isinstance(source, Recipe):
        title = f"{GENERATORS[source.generator].title}, {source.size:,} objects, seed {source.seed}"
    elif source is None and slide.points:
        return "Your data"
    else:
        title = PRESETS[source or OPENING].title
    return f"{title} (edited)" if slide.points else title


def slide_summary(slide: Slide) -> str:
    """Return one line about a slide's data and settings, or about why it cannot be read."""
    if slide.lesson:
        installed = catalogue().stories
        step = step_of(replace(slide, caption=""), installed)
        return step.fault or f"{step.title or step.text}, from “{installed[slide.lesson].title}”"
    try:
        data = _data_title(slide)
        settings = Settings().updated(slide.query)
    except InputError as error:
        return str(error)
    page = "TFM vs FFM" if slide.page == "compare" else settings.strategy.upper()
    tug = f", tug of war at {threshold_name(settings.threshold - 1)}" if settings.threshold else ""
    return f"{data}: {page}, C = {plain(settings.C)}{tug}"


def _slide_editor(index: int, slide: Slide, is_last: bool) -> None:
    number = index + 1
    with st.container(border=True, key=f"slide-{index}", horizontal=True):
        if picture := thumbnail_of(replace(slide, caption="", notes="", hold=())):
            st.image(picture, width=WIDTH)
        with st.container(gap="xsmall"):
            with st.container(horizontal=True, vertical_alignment="center"):
                move = partial(sender, "move slide", index=index)
                st.text(f"{number}. {slide_summary(slide)}", width="stretch")
                st.button("Show", f"show-{index}", on_click=sender("play", lesson=OWN_DECK, part=number, present=True))
                st.button("Earlier", f"earlier-{index}", on_click=move(by=-1), disabled=index == 0)
                st.button("Later", f"later-{index}", on_click=move(by=1), disabled=is_last)
                st.button("Remove", f"remove-{index}", on_click=sender("remove slide", index=index))
            _slide_fields(index, slide)


def _slide_fields(index: int, slide: Slide) -> None:
    """Show the slide's own texts. A step of a lesson keeps its notes and what it holds back."""
    edit = partial(sender, "edit slide", index=index)
    caption_box = partial(bound, st.text_input, key=f"caption-{index}", value=slide.caption, max_chars=LONGEST_CAPTION)
    if slide.lesson:
        caption_box(
            "Another title", change=edit(name="caption"), placeholder="Another title", label_visibility="collapsed"
        )
        return
    caption, notes, hold = st.columns([5, 3, 4])
    with caption:
        caption_box(
            "Caption", change=edit(name="caption"), help=r"It may hold formulas, such as `$a = \sum g \lambda x$`."
        )
    with notes:
        bound(st.text_input, "Notes", f"notes-{index}", slide.notes, edit(name="notes"), max_chars=LONGEST_NOTES)
    with hold:
        options = {"options": list(HELD), "format_func": HELD.get, "selection_mode": "multi"}
        bound(st.pills, "Hold back until the next key", f"hold-{index}", list(slide.hold), edit(name="hold"), **options)
