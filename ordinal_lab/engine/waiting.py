"""The events that wait for a slow result, such as a file that is still being read."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from ordinal_lab.engine.page import Event, Page
from ordinal_lab.engine.tasks import Task


class Subject(NamedTuple):
    """What an event is about. A new event replaces a waiting one with the same subject."""

    route: str
    type: str
    detail: tuple[object, ...]

    @classmethod
    def of(cls, page: Page, event: Event) -> "Subject":
        return cls(page.route, event["type"], (event.get("name"), event.get("column")))


class WaitingEvents:
    """A queue of events, oldest first, each with the task that it waits for."""

    def __init__(self) -> None:
        self._entries: dict[Subject, tuple[Event, Task[Any]]] = {}

    def __bool__(self) -> bool:
        return bool(self._entries)

    def __contains__(self, subject: Subject) -> bool:
        return subject in self._entries

    def __iter__(self) -> Iterator[tuple[Subject, Event]]:
        """Go through the events that wait now. The queue may be changed meanwhile."""
        return iter([(subject, event) for subject, (event, _) in self._entries.items()])

    def tasks(self) -> list[Task[Any]]:
        return [task for _, task in self._entries.values()]

    def task_ahead_of(self, subject: Subject) -> Task[Any] | None:
        """Return the task of an earlier event of the same page and type, which must be handled first."""
        for other, (_, task) in self._entries.items():
            if other == subject:
                break
            if (other.route, other.type) == (subject.route, subject.type):
                return task
        return None

    def put(self, subject: Subject, event: Event, task: Task[Any]) -> None:
        """Queue an event. If it replaces one, it takes that one's place in the queue."""
        self._entries[subject] = event, task

    def discard(self, subject: Subject) -> None:
        self._entries.pop(subject, None)

    def discard_newest(self) -> None:
        self._entries.popitem()

    def discard_other_types(self, subject: Subject) -> None:
        """Drop the events of the subject's page that have another type than the subject."""
        for other in list(self._entries):
            if other.route == subject.route and other.type != subject.type:
                del self._entries[other]

    def clear(self) -> None:
        self._entries.clear()
