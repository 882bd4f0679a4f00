"""The part of Teach with the lectures that come with the app, and the user's own deck."""

from dataclasses import replace

from ordinal_core.data.generators import GENERATORS, Recipe
from ordinal_core.errors import InputError, counted
from ordinal_lab.engine import controls
from ordinal_lab.engine.controls import Control, Download
from ordinal_lab.engine.page import Context
from ordinal_lab.features.stories.catalogue import catalogue
from ordinal_lab.features.stories.slides import step_of
from ordinal_lab.features.stories.story import OPENED_DECK, OWN_DECK, Story
from ordinal_lab.features.stories.thumbnails import thumbnail_of
from ordinal_lab.figures.thumbnail import WIDTH
from ordinal_lab.state.deck import HELD, LONGEST_CAPTION, LONGEST_NOTES, LONGEST_TITLE, Deck, OpenedDeck, OwnDeck, Slide
from ordinal_lab.state.presets import OPENING, PRESETS
from ordinal_lab.state.scene import Settings
from ordinal_lab.text import file_name, plain, threshold_name

KEYS = "A clicker, PageDown and PageUp, the arrows or Space step through it. F fills the screen, and N shows the notes."
HOW_TO_ADD = (
    "It is empty. Copy a lecture above, or press Add to my deck: under Share in the Playground and on TFM vs FFM, or "
    "under My work in a lesson."
)


def _play_buttons(name: str) -> list[Control]:
    return [
        controls.button("play", "Present", lesson=name, present=True) | {"key": f"present-{name}", "style": "primary"},
        controls.button("play", "Read with notes", lesson=name, present=False) | {"key": f"read-{name}"},
    ]


def lectures(context: Context) -> list[Control]:
    """Show each story that is made to be presented, and the deck that came by a link."""
    shown = []
    for story in catalogue().stories.values():
        if story.is_talk:
            shown += _lecture(context, story)
    linked_deck = context[OpenedDeck].deck
    if linked_deck.slides:
        shown.append(controls.heading(linked_deck.title, f"{counted(len(linked_deck.slides), 'step')}, from a link."))
        shown.append(controls.row(*_play_buttons(OPENED_DECK), controls.button("keep deck", "Make it my deck")))
    return shown


def _lecture(context: Context, story: Story) -> list[Control]:
    length = counted(len(story.steps), "step")
    if minutes := sum(step.minutes for step in story.steps):
        length += f", {minutes:g} minutes"
    copy = controls.button("copy lecture", "Copy to my deck", lesson=story.name)
    copy["help"] = "Add its steps to your deck, where you can drop, reorder and retitle them, and put your own between"
    section = f"notes-{story.name}"[:40]
    return [
        controls.heading(story.title, f"{length}. {KEYS}"),
        controls.row(*_play_buttons(story.name), copy),
        controls.menu(section, "Plan and notes", [_plan(story)], context.is_open(section)),
    ]


def _plan(story: Story) -> Control:
    """Return a table of the steps, with the minute at which each begins and its notes."""
    rows = []
    minute = 0.0
    for number, step in enumerate(story.steps, 1):
        rows.append({"Step": str(number), "Minute": f"{minute:g}", "Title": step.title, "Notes": step.notes})
        minute += step.minutes
    return controls.text_table(rows)


def own_deck(context: Context) -> list[Control]:
    """Show the user's deck, with the controls to edit, save and replace it."""
    deck = context[OwnDeck].deck
    about = "This browser stores it. To take it elsewhere, save its file or copy its link."
    opener = controls.file_opener("deck file", "Open a deck file")
    if not deck.slides:
        return [controls.heading("My deck", f"{HOW_TO_ADD} {about}"), opener]
    title = controls.text_box("deck title", "Title", deck.title, LONGEST_TITLE)
    save = controls.download_button(
        "Save deck file", Download(f"{file_name(deck.title) or 'deck'}.json", deck.to_bytes)
    )
    editors = [_slide_editor(index, slide, index == len(deck.slides) - 1) for index, slide in enumerate(deck.slides)]
    top = controls.row(title, *_play_buttons(OWN_DECK), save)
    return [controls.heading("My deck", about), top, _link_section(context, deck), *editors, opener]


def _link_section(context: Context, deck: Deck) -> Control:
    shown = [controls.paragraph("This deck is too large for a link. Pass on its file.")]
    if packed := deck.packed:
        address = context.app_address
        shown = [
            controls.paragraph(
                f"It holds the whole deck, with your notes and any points of your own. {address.warning}"
            ),
            controls.link_to_copy("deck-link", address.link("lessons", {"deck": packed, "present": "1"})),
        ]
    return controls.menu("link-to-deck", "Link", shown, context.is_open("link-to-deck"))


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


def _slide_editor(index: int, slide: Slide, is_last: bool) -> Control:
    number = index + 1
    svg = thumbnail_of(replace(slide, caption="", notes="", hold=()))
    picture = controls.image(svg, f"Slide {number}", WIDTH) if svg else None
    actions = controls.row(
        controls.paragraph(f"{number}. {slide_summary(slide)}"),
        controls.button("play", "Show", lesson=OWN_DECK, part=number, present=True),
        controls.button("move slide", "Earlier", index=index, by=-1)
        | {"isDisabled": index == 0, "key": f"earlier-{index}"},
        controls.button("move slide", "Later", index=index, by=1) | {"isDisabled": is_last},
        controls.button("remove slide", "Remove", index=index),
    )
    return controls.card(f"slide-{index}", picture, actions, _slide_fields(index, slide))


def _slide_fields(index: int, slide: Slide) -> Control:
    """Return the controls for the slide's own texts. A step of a lesson keeps its notes and what it holds back."""

    def editing(name: str, control: Control) -> Control:
        return control | {"details": {"index": index, "name": name}, "key": f"{name}-{index}"}

    caption = editing("caption", controls.text_box("edit slide", "Caption", slide.caption, LONGEST_CAPTION))
    if slide.lesson:
        return caption | {"label": "Another title", "placeholder": "Another title", "hidesLabel": True}
    return controls.row(
        caption | {"help": r"It may hold formulas, such as `$a = \sum g \lambda x$`."},
        editing("notes", controls.text_box("edit slide", "Notes", slide.notes, LONGEST_NOTES)),
        editing("hold", controls.toggles("edit slide", "Hold back until the next key", slide.hold, HELD)),
    )
