"""The marks of a whole class, and the CSV file that lists them."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from ordinal_lab.features.stories.marks import TaskResult
from ordinal_lab.text import csv_bytes

_CSV_HEADER = (
    "student",
    "file",
    "lesson",
    "task",
    "result",
    "first answer",
    "attempts",
    "hint used",
    "restarts",
    "shown",
    "counted",
)


@dataclass(frozen=True)
class StudentResult:
    """One student's marks, from the hand-in that is named `file`."""

    name: str
    file: str
    restarts: int
    marks: list[TaskResult]

    @property
    def counted_marks(self) -> list[TaskResult]:
        """The marks for the tasks that the homework had when the hand-in was written."""
        return [mark for mark in self.marks if mark.is_counted]


class CommonMistake(NamedTuple):
    """A wrong first answer to a task, which `n_students` gave of the `n_tried` who tried that task."""

    task: str
    mistake: str
    n_students: int
    n_tried: int


@dataclass(frozen=True)
class ClassResults:
    """The results of all students, and notices about files that the teacher should look at."""

    students: list[StudentResult]
    notices: list[str]

    def commonest_mistakes(self) -> list[CommonMistake]:
        """Return the wrong first answers, commonest first."""
        tried = Counter[str]()
        mistakes = Counter[tuple[str, str]]()
        for student in self.students:
            for mark in student.counted_marks:
                task = f"{mark.story}: {mark.task}"
                if mark.tries:
                    tried[task] += 1
                if mark.mistake:
                    mistakes[task, mark.mistake] += 1
        return [CommonMistake(task, mistake, count, tried[task]) for (task, mistake), count in mistakes.most_common()]

    def csv(self) -> bytes:
        """Return a CSV file with a row for each student and task."""
        rows = []
        for student in self.students:
            for mark in student.marks:
                words = [student.name, student.file, mark.story, mark.task, mark.result, mark.first_answer]
                numbers = [mark.tries, int(mark.hinted), mark.restarts, int(mark.shown), int(mark.is_counted)]
                rows.append([*words, *numbers])
        return csv_bytes(list(_CSV_HEADER), rows)
