"""The stories in files: the built-in ones, then those in the folder that ORDINAL_LAB_LESSONS names."""

import hashlib
import os
import tomllib
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from ordinal_core.errors import InputError, quoted
from ordinal_lab.engine.page import Page, Site
from ordinal_lab.features.stories import checks
from ordinal_lab.features.stories.lesson_file import faulty_step, read_lesson
from ordinal_lab.features.stories.slides import story_of
from ordinal_lab.features.stories.story import EXERCISES, OPENED_DECK, OWN_DECK, SETTINGS, Story
from ordinal_lab.state.deck import Deck

CONTENT = Path(__file__).parent / "content"
# Checking and grading need a context, but none of the app's pages.
NO_PAGES = Site(Page("", "", ()))


class Catalogue(NamedTuple):
    """Stories by their names, and a notice for each fault in their files."""

    stories: dict[str, Story]
    notices: list[str]


def _name_of(path: Path) -> str:
    """Return a lesson's name in links: its file's name without the leading digits."""
    return path.stem.lstrip("0123456789-") or path.stem


@cache
def built_in() -> dict[str, Story]:
    """Return the stories that come with the app. The tests check their steps, so that is not done on loading."""
    return {_name_of(path): read_lesson(path, _name_of(path)) for path in sorted(CONTENT.glob("*.toml"))}


@lru_cache(maxsize=200)
def _read_and_check(path: Path, name: str, _modified: float) -> Story | Deck:
    """Read a teacher's deck or lesson, and try each step of a lesson. `_modified` is only part of the cache's key."""
    if path.suffix == ".json":
        return Deck.from_bytes(path.read_bytes(), SETTINGS)
    story = read_lesson(path, name)
    steps = []
    for index, step in enumerate(story.steps):
        try:
            if not step.fault:
                checks.check(story, index, NO_PAGES)
            steps.append(step)
        except InputError as error:
            steps.append(faulty_step(step, path, index + 1, str(error)))
    return replace(story, steps=steps)


def _free_name(path: Path, taken: set[str]) -> str:
    """Return the file's usual name if that is free, or else its full name, or else the usual one with a number."""
    usual = _name_of(path)
    numbered = [f"{usual}-{copy}" for copy in range(2, len(taken) + 2)]
    return next(name for name in (usual, path.stem, *numbered) if name not in taken)


def in_folder(folder: Path) -> Catalogue:
    """Return a teacher's lessons and decks. No file takes the place of another story."""
    if not folder.is_dir():
        return Catalogue({}, [f"There is no folder {quoted(str(folder))} to take lessons from."])
    found: dict[str, Story | Deck] = {}
    notices = []
    for path in sorted([*folder.glob("*.toml"), *folder.glob("*.json")]):
        name = _free_name(path, {*built_in(), *found, EXERCISES, OWN_DECK, OPENED_DECK})
        try:
            found[name] = _read_and_check(path, name, path.stat().st_mtime)
        except (InputError, OSError) as error:
            cause = str(error).rstrip(".")
            notices.append(f"The lesson {path.name} was left out: {cause}. docs/teaching.md gives the format.")
            continue
        if name != _name_of(path):
            notices.append(
                f"{path.name}: the name {quoted(_name_of(path))} is taken, so links call this lesson {quoted(name)}. "
                "Rename the file to choose another."
            )
    lessons = built_in() | {name: each for name, each in found.items() if isinstance(each, Story)}
    stories = {name: each if isinstance(each, Story) else story_of(name, each, lessons) for name, each in found.items()}
    notices += [step.fault for story in stories.values() for step in story.steps if step.fault]
    return Catalogue(stories, notices)


def story_warnings(story: Story) -> list[str]:
    """Return a line for each step that can be played, but likely has a mistake."""
    lines = []
    for index, step in enumerate(story.steps):
        if not step.fault and (warning := checks.find_warning(story, index, NO_PAGES)):
            lines.append(f"The lesson {quoted(story.name)}, step {index + 1}: {warning}.")
    return lines


def catalogue() -> Catalogue:
    """Return the built-in stories, followed by the teacher's own."""
    folder = os.environ.get("ORDINAL_LAB_LESSONS")
    own = in_folder(Path(folder)) if folder else Catalogue({}, [])
    return Catalogue(built_in() | own.stories, own.notices)


def catalogue_digest() -> str:
    """Return a digest that changes whenever a lesson is revised in a way that could change a mark or its label."""
    described = []
    for story in catalogue().stories.values():
        steps = [(step.key, step.task_digest, step.answer_digest, step.formerly, step.fault) for step in story.steps]
        described.append((story.name, story.title, steps))
    return hashlib.sha256(repr(described).encode()).hexdigest()[:16]


@cache
def glossary() -> dict[str, str]:
    """Return the definition of each term."""
    return tomllib.loads((CONTENT.parent / "glossary.toml").read_text(encoding="utf-8"))
