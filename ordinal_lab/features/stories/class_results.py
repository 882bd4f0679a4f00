"""The marks of a whole class, and the CSV file that lists them."""

from collections import Counter
from dataclasses import dataclass, field

from ordinal_lab.features.stories.marks import Mark
from ordinal_lab.text import csv_bytes


@dataclass(frozen=True)
class Paper:
    name: str
    file: str
    restarts: int
    marks: list[Mark]


@dataclass(frozen=True)
class Graded:
    papers: list[Paper] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)

    def commonest_mistakes(self) -> list[tuple[str, str, int, int]]:
        """The task, the wrong first answer, how many gave it, and how many tried the task."""
        marks = [(f"{each.story}: {each.task}", each) for paper in self.papers for each in paper.marks]
        tried = Counter(task for task, each in marks if each.tries)
        counts = Counter((task, each.mistake) for task, each in marks if each.mistake)
        return [(task, mistake, count, tried[task]) for (task, mistake), count in counts.most_common()]

    def csv(self) -> bytes:
        header = ["student", "file", "lesson", "task", "result", "first answer", "attempts", "hint used", "restarts"]
        rows = []
        for paper in self.papers:
            for each in paper.marks:
                work = [each.result, each.first, each.tries, int(each.hinted), each.restarts, int(each.shown)]
                rows.append([paper.name, paper.file, each.story, each.task, *work])
        return csv_bytes([*header, "shown"], rows)
