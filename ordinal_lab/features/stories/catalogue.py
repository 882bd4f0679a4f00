"""The stories in files: the built-in ones, then those in the folder that ORDINAL_LAB_LESSONS names."""

import os
import tomllib
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from ordinal_core.errors import InputError, quoted
from ordinal_lab.engine.page import Page, Site
from ordinal_lab.features.stories import checks
from ordinal_lab.features.stories.lesson_file import faulty, read_lesson
from ordinal_lab.features.stories.slides import story_of
from ordinal_lab.features.stories.story import EXERCISES, OPENED_DECK, OWN_DECK, SETTINGS, Story
from ordinal_lab.state.deck import Deck

CONTENT = Path(__file__).parent / "content"
NO_PAGES = Site(Page("", "", ()))


class Catalogue(NamedTuple):
    """Stories by their names, and a notice for each fault in their files."""

    stories: dict[str, Story]
    notices: list[str]


def _name_of(path: Path) -> str:
    return path.stem.lstrip("0123456789-") or path.stem


@cache
def built_in() -> dict[str, Story]:
    """The tests check these, so that no student waits for it."""
    return {_name_of(path): read_lesson(path, _name_of(path)) for path in sorted(CONTENT.glob("*.toml"))}


@lru_cache(maxsize=200)
def _checked(path: Path, name: str, _modified: float) -> Story:
    if path.suffix == ".json":
        return story_of(name, Deck.from_bytes(path.read_bytes(), SETTINGS))
    story, steps = read_lesson(path, name), []
    for part, step in enumerate(story.steps):
        try:
            if not step.fault:
                checks.check(story, part, NO_PAGES)
            steps.append(step)
        except InputError as error:
            steps.append(faulty(step, path, part + 1, str(error)))
    return replace(story, steps=steps)


def in_folder(folder: Path) -> Catalogue:
    """A teacher's lessons and decks by name, and a notice for each fault. No file takes the place of another."""
    stories: dict[str, Story] = {}
    notices = [] if folder.is_dir() else [f"There is no folder {quoted(str(folder))} to take lessons from."]
    for path in sorted([*folder.glob("*.toml"), *folder.glob("*.json")]):
        wanted, taken = _name_of(path), {*built_in(), *stories, EXERCISES, OWN_DECK, OPENED_DECK}
        names = [wanted, path.stem, *(f"{wanted}-{copy}" for copy in range(2, len(taken) + 2))]
        name = next(each for each in names if each not in taken)
        try:
            stories[name] = _checked(path, name, path.stat().st_mtime)
        except (InputError, OSError) as error:
            notices.append(
                f"The lesson {path.name} was left out: {str(error).rstrip('.')}. docs/teaching.md gives the format."
            )
            continue
        if name != wanted:
            notices.append(
                f"{path.name}: the name {quoted(wanted)} is taken, so links call this lesson {quoted(name)}. "
                "Rename the file to choose another."
            )
        notices += [step.fault for step in stories[name].steps if step.fault]
    return Catalogue(stories, notices)


def story_warnings(story: Story) -> list[str]:
    found = {
        part: checks.find_warning(story, part, NO_PAGES) for part, step in enumerate(story.steps) if not step.fault
    }
    return [f"The lesson {quoted(story.name)}, step {part + 1}: {text}." for part, text in found.items() if text]


def catalogue() -> Catalogue:
    """Return the built-in stories, followed by the teacher's own."""
    folder = os.environ.get("ORDINAL_LAB_LESSONS")
    own = in_folder(Path(folder)) if folder else Catalogue({}, [])
    return Catalogue(built_in() | own.stories, own.notices)


@cache
def glossary() -> dict[str, str]:
    return tomllib.loads((CONTENT.parent / "glossary.toml").read_text(encoding="utf-8"))
