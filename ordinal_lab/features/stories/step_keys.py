"""The keys under which a student's answers are stored, and how answers find their step again after a revision.

A key is the lesson's name, its edition and the step's title, with slashes between them. Format 1 had the step's number
in place of the title, as in "ranks/2 3", and left out an edition of 1.
"""

import re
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
    """Take a key apart. Return None if it names no step of a lesson file, as an exercise's key does not."""
    if found := re.fullmatch(r"([^/]*)/(-?\d+)/(.*)", key, re.DOTALL):
        return StepKey(found[1], found[2], found[3])
    if found := re.fullmatch(r"([^/]*)(?:/(-?\d+))? (\d{1,4})", key):
        return StepKey(found[1], found[2] or "1", int(found[3]))
    return None


def _name_in_key(step: Step, steps: Sequence[Step]) -> str:
    """Return the step's title, with as many of its digests as it takes to tell it from the other steps."""
    same_title = [each for each in steps if each.title == step.title]
    if len(same_title) == 1:
        return step.title
    same_task = [each for each in same_title if each.task_digest == step.task_digest]
    if len(same_task) == 1:
        return f"{step.title} #{step.task_digest}"
    return f"{step.title} #{step.task_digest}{step.answer_digest}"


def with_keys(steps: Sequence[Step], lesson: str, edition: int) -> list[Step]:
    """Return the steps, each with its key."""
    names = distinct(_name_in_key(step, steps) for step in steps)
    return [replace(step, key=f"{lesson}/{edition}/{name}") for step, name in zip(steps, names, strict=True)]


def gives_former_numbers(story: Story) -> bool:
    """Whether any step's `formerly` gives the number that the step had in format 1."""
    return any(isinstance(name, int) for step in story.steps for name in step.formerly)


def renamed_step(old_key: str, answer: Answer, story: Story) -> Step | None:
    """Return the step of this story that used to have `old_key`, or None if there is no such step."""
    old = parse_key(old_key)
    if old is None or old.lesson != story.name or old.edition != str(story.edition):
        return None
    for step in story.steps:
        if old.step in step.formerly:
            return step
    if isinstance(old.step, int):
        if gives_former_numbers(story) or not 0 < old.step <= len(story.steps):
            return None
        return story.steps[old.step - 1]
    digests = {(action.task_digest, action.answer_digest) for action in answer.actions}
    for step in story.steps:
        if step.has_task and (step.task_digest, step.answer_digest) in digests:
            return step
    return None


def moved_keys(answers: Mapping[str, Answer], story: Story) -> dict[str, str]:
    """Return the current key of each answer to this story that is stored under an earlier key."""
    current_keys = {step.key for step in story.steps}
    moved = {}
    for key, answer in answers.items():
        if key not in current_keys and (step := renamed_step(key, answer, story)):
            moved[key] = step.key
    return moved


def answers_to_lesson(answers: Mapping[str, Answer], lesson: str) -> dict[str, Answer]:
    """Return the answers that belong to any edition of this lesson."""
    return {key: answer for key, answer in answers.items() if (parsed := parse_key(key)) and parsed.lesson == lesson}
