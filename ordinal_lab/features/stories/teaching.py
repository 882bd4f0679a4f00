"""The homework that a teacher is setting, and the hand-ins that they have collected."""

from dataclasses import dataclass

import msgspec

from ordinal_core.errors import InputError
from ordinal_lab.engine.page import Context, Event
from ordinal_lab.engine.tasks import Task
from ordinal_lab.features.stories import hand_in
from ordinal_lab.features.stories.catalogue import catalogue_digest
from ordinal_lab.features.stories.class_results import ClassResults
from ordinal_lab.features.stories.grading import grade
from ordinal_lab.features.stories.homework import EXERCISE_TITLES, Homework
from ordinal_lab.models.progress import Report, unreported
from ordinal_lab.state import fields
from ordinal_lab.state.fields import Attachment, Choice, Maybe, Several, Subset, Text
from ordinal_lab.state.files import File
from ordinal_lab.state.parts import Part, State, setting

MAX_HAND_INS = 1_000
TASKS = {"deck": "Lectures and decks", "homework": "Set homework", "hand-ins": "Collect hand-ins"}
_Bundle = list[tuple[str, bytes]]


@dataclass(frozen=True)
class Teaching(Part):
    """The open section of the page, the homework that is being set, and all `hand_ins` so far bundled in one file.

    `graded_by` is the digest of the lessons by which the hand-ins are graded.
    """

    task: str = setting("deck", Choice(TASKS), "Task")
    lessons: tuple[str, ...] = setting(
        ("disorder", "theorem"), Several(Text(300), 50), name="set_lessons", linked=False
    )
    exercises: frozenset[str] = setting(
        frozenset(EXERCISE_TITLES), Subset(EXERCISE_TITLES), "Exercises", name="set_exercises", linked=False
    )
    seed: int = setting(
        1, fields.SEED, "Seed", name="set_seed", linked=False, help="Another seed gives every student new scenes."
    )
    hand_ins: File | None = setting(None, Maybe(Attachment()), fit=True, linked=False)
    graded_by: str = setting("", Text(64), linked=False)

    @property
    def homework(self) -> Homework:
        return Homework(self.lessons, self.exercises, self.seed)


def _unbundled(bundle: File | None) -> _Bundle:
    """Return the name and content of each hand-in in the bundle."""
    return msgspec.msgpack.decode(bundle.content, type=_Bundle) if bundle else []


def _grade(bundle: File, _graded_by: str, report: Report = unreported) -> ClassResults:
    """Grade the bundle. `_graded_by` is only part of the cache's key."""
    return grade(tuple(File(name, content) for name, content in _unbundled(bundle)), report)


def class_results(context: Context) -> ClassResults | None:
    """Grade the collected hand-ins as a task. Return None if there are none."""
    bundle = context[Teaching].hand_ins
    if bundle is None:
        return None
    arguments = bundle, context[Teaching].graded_by
    return context.result(Task(_grade, arguments, "Grading the hand-ins", seconds=4, reports=True))


def are_results_outdated(context: Context) -> bool:
    """Whether a lesson has been revised since the collected hand-ins were graded."""
    teaching = context[Teaching]
    return teaching.hand_ins is not None and teaching.graded_by != catalogue_digest()


def with_current_lessons(context: Context) -> State:
    """Have the hand-ins graded again if a lesson has been revised."""
    if are_results_outdated(context):
        return context.state.set(Teaching, graded_by=catalogue_digest())
    return context.state


def start_grading(context: Context) -> None:
    """Ask for the class's results, if they are in sight."""
    if context[Teaching].task == "hand-ins":
        class_results(context)


def collect(context: Context, event: Event) -> State:
    """Add the event's files to the bundle. One that is too large is cut just past the limit, and is refused later."""
    files = _unbundled(context[Teaching].hand_ins)
    for value in event["value"]:
        file = Attachment().read("file", value)
        files.append((file.name, file.content[: hand_in.MAX_BYTES + 1]))
    if len(files) > MAX_HAND_INS:
        raise InputError(
            f"That would make {len(files):,} hand-ins, past the limit of {MAX_HAND_INS:,}. Clear some first."
        )
    return context.state.set(Teaching, hand_ins=File("hand-ins", msgspec.msgpack.encode(files)))
