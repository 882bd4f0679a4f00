"""`ordinal-lab check-lessons`: try every step of a folder of lesson files."""

from pathlib import Path
from urllib.parse import quote

from ordinal_core.errors import InputError, counted, quoted
from ordinal_lab.features.stories.catalogue import in_folder, story_warnings


def check_lessons(folder: str) -> None:
    """List the folder's lessons and decks. Raises InputError with every fault, or if there are none to check."""
    stories, faults = in_folder(Path(folder))
    faults += [line for story in stories.values() for line in story_warnings(story)]
    for name, story in stories.items():
        print(f"{story.title}: {counted(len(story.steps), 'step')}, at /lessons?lesson={quote(name)}")
    if faults or not stories:
        raise InputError("\n".join(faults) or f"There is no lesson or deck file in {quoted(folder)}.")
    print("No fault was found.")
