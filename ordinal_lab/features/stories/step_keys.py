"""The keys under which a student's answers are filed, and how answers find their step again after a revision.

A key is the lesson's name, its edition and the step's title, with slashes between them. Format 1 had the step's number
in place of the title, as in "ranks/2 3", and left out an edition of 1.
"""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from ordinal_lab.features.stories.answers import Answer
from ordinal_lab.features.stories.story import Step, Story
from ordinal_lab.text import distinct


@dataclass(frozen=True)
class StepKey:
    """A key taken apart. `step` is a title, or in format 1 a number."""

    lesson: str
    edition: str
    step: str | int


def parse_key(key: str) -> StepKey | None:
    """Return None for a key that names no step of a lesson file, such as an exercise's."""
    if found := re.fullmatch(r"([^/]*)/(-?\d+)/(.*)", key, re.DOTALL):
        return StepKey(found[1], found[2], found[3])
    if found := re.fullmatch(r"([^/]*)(?:/(-?\d+))? (\d{1,4})", key):
        return StepKey(found[1], found[2] or "1", int(found[3]))
    return None


def with_keys(steps: Sequence[Step], lesson: str, edition: int) -> list[Step]:
    """Give each step its key. Steps that share a title are told apart by their tasks."""
    uses = Counter(step.title for step in steps)
    names = distinct(step.title if uses[step.title] == 1 else f"{step.title} #{step.fingerprint}" for step in steps)
    return [replace(step, key=f"{lesson}/{edition}/{name}") for step, name in zip(steps, names, strict=True)]


def states_former_numbers(story: Story) -> bool:
    return any(isinstance(name, int) for step in story.steps for name in step.formerly)


def successor(key: str, answer: Answer, story: Story) -> Step | None:
    """Return the step of this story that is now meant by a key which no step has."""
    old = parse_key(key)
    if old is None or (old.lesson, old.edition) != (story.name, str(story.edition)):
        return None
    if named := [step for step in story.steps if old.step in step.formerly]:
        return named[0]
    if isinstance(old.step, int):
        is_in_place = not states_former_numbers(story) and 0 < old.step <= len(story.steps)
        return story.steps[old.step - 1] if is_in_place else None
    fingerprints = {action.task for action in answer.actions if action.task}
    same_task = [step for step in story.steps if step.has_task and step.fingerprint in fingerprints]
    return same_task[0] if same_task else None


def moved_keys(answers: Mapping[str, Answer], story: Story) -> dict[str, str]:
    """Return the present key of each answer to this story that is filed under an earlier one."""
    present = {step.key for step in story.steps}
    found = {key: successor(key, answer, story) for key, answer in answers.items() if key not in present}
    return {key: step.key for key, step in found.items() if step}
