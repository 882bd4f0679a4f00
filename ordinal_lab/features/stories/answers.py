"""The record of what a student did on one task. It only grows, so two tabs or two computers can be merged."""

import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, ClassVar, Literal

import msgspec

from ordinal_core.data import documents
from ordinal_lab.features.stories.story import Step
from ordinal_lab.state import fields
from ordinal_lab.state.fields import Field
from ordinal_lab.state.files import Files
from ordinal_lab.state.parts import Part, State, setting

LONGEST_ANSWER = 60
LONGEST_OPTION = 500
LONGEST_PICTURE = 50_000
# Past this many actions on one task, further wrong answers and attempts are no longer recorded.
MAX_ACTIONS = 200
# Format 1 recorded no times. Its actions are numbered in their place, and those numbers stay below this.
EARLIEST_TIME = 1_000_000
_SCOPE = "answer "
_TypedAnswer = Annotated[str, msgspec.Meta(max_length=LONGEST_ANSWER)]
Kind = Literal["answer", "attempt", "solved", "hint", "show answer", "show solution", "restart"]


class Action(msgspec.Struct, frozen=True, omit_defaults=True):
    """One thing that the student did, at a `time` in milliseconds since 1970.

    An "answer" to a question has the typed text or the option's number as its `value`. `option` is the text of that
    option, and `is_right` is what the student was told. An "attempt" at a challenge begins when the student changes the
    given picture. Once the challenge is "solved", the `value` is that picture as the query of a link.
    The digests are those that the step had at the time. Format 1 recorded only the `kind` and the `value`.
    """

    kind: Kind
    time: int
    value: Annotated[str, msgspec.Meta(max_length=LONGEST_PICTURE)] = ""
    is_right: bool | None = None
    option: Annotated[str, msgspec.Meta(max_length=LONGEST_OPTION)] = ""
    task_digest: str = ""
    answer_digest: str = ""

    def has_task_of(self, step: Step) -> bool:
        """Whether the step still asks what it asked at the time of this action."""
        return self.task_digest in ("", step.task_digest)

    def has_answer_key_of(self, step: Step) -> bool:
        """Whether the step still accepts what it accepted at the time of this action."""
        return self.answer_digest in ("", step.answer_digest)


class _Actions(Field):
    def read(self, name: str, value: Any) -> tuple[Action, ...]:
        raise TypeError(name)

    def save(self, value: tuple[Action, ...], files: Files) -> Any:
        return msgspec.to_builtins(value)

    def load(self, name: str, saved: Any, files: Files) -> tuple[Action, ...]:
        return msgspec.json.decode(msgspec.json.encode(saved), type=tuple[Action, ...])


def of_kind(actions: Iterable[Action], *kinds: Kind) -> list[Action]:
    return [action for action in actions if action.kind in kinds]


class _Format1(msgspec.Struct):
    """An answer as format 1 stored it. The solving picture is `proof` in a browser, and `picture` in a hand-in."""

    tries: Annotated[tuple[_TypedAnswer, ...], msgspec.Meta(max_length=MAX_ACTIONS)] = ()
    hinted: bool = False
    shown: bool = False
    solved: bool = False
    proof: str = ""
    picture: str = ""


@dataclass(frozen=True)
class Answer(Part):
    """All that a student did on one step, oldest first."""

    scoped: ClassVar[bool] = True
    lasting: ClassVar[bool] = True

    actions: tuple[Action, ...] = setting((), _Actions(), linked=False)

    @cached_property
    def since_restart(self) -> Sequence[Action]:
        """What the student did since they last started the lesson again."""
        restarts = [index for index, action in enumerate(self.actions) if action.kind == "restart"]
        return self.actions[restarts[-1] + 1 :] if restarts else self.actions

    def has(self, kind: Kind) -> bool:
        """Whether there is such an action since the last restart."""
        return any(action.kind == kind for action in self.since_restart)

    def adding(self, kind: Kind, **details: Any) -> "Answer":
        """Return the record with one more action. It comes last even if this computer's clock is behind."""
        now = time.time_ns() // 1_000_000
        if self.actions:
            now = max(now, self.actions[-1].time + 1)
        return Answer((*self.actions, Action(kind, now, **details)))

    def joined(self, other: "Answer") -> "Answer":
        """Return the actions of both records, each once, in the order of their times."""
        actions = {*self.actions, *other.actions}
        return Answer(tuple(sorted(actions, key=lambda action: (action.time, action.kind, action.value))))

    def merged(self, base: "Answer", theirs: "Answer") -> "Answer":
        """Keep every action of both tabs, unless the other has deleted the record and this one has added nothing."""
        if not theirs.actions and self == base:
            return theirs
        return self.joined(theirs)

    @classmethod
    def load(cls, saved: Any, files: Files) -> "Answer":
        """Read a record in any released format."""
        saved = documents.convert(saved, dict)
        if "actions" in saved:
            return super().load(saved, files)
        if "guess" in saved:  # the one option that was chosen, counted from 0
            saved = saved | {"tries": [str(fields.INDEX.read("guess", saved["guess"]) + 1)]}
        return cls.from_format_1(msgspec.json.decode(msgspec.json.encode(saved), type=_Format1))

    @classmethod
    def from_format_1(cls, old: _Format1) -> "Answer":
        """Turn format 1's tries and flags into actions, with their order in place of times."""
        actions = [Action("answer", order, text) for order, text in enumerate(old.tries, 1)]
        if old.hinted:
            actions.insert(0, Action("hint", 0))
        if old.shown:  # it does not say which of a step's two tasks was shown
            actions += [Action("show answer", MAX_ACTIONS + 1), Action("show solution", MAX_ACTIONS + 2)]
        if old.solved or old.picture:
            actions.append(Action("solved", MAX_ACTIONS + 3, old.proof or old.picture))
        return cls(tuple(actions))

    def as_earlier_round(self) -> "Answer":
        """Return format 1's record from before a restart, placed before the actions that followed the restart."""
        earlier = [msgspec.structs.replace(action, time=action.time - EARLIEST_TIME) for action in self.actions]
        return Answer((*earlier, Action("restart", -1))) if earlier else self


def answer_to(state: State, key: str) -> Answer:
    """Return the record for the step with this key. It is empty if the student has done nothing there."""
    return state.within(_SCOPE + key)[Answer]


def all_answers(state: State) -> dict[str, Answer]:
    """Return every record that has an action, by the key of its step."""
    return {
        scope.removeprefix(_SCOPE): part
        for (scope, _), part in state.parts.items()
        if isinstance(part, Answer) and part.actions and scope.startswith(_SCOPE)
    }


def with_answer(state: State, key: str, answer: Answer) -> State:
    return state.within(_SCOPE + key).put(answer).within(state.scope)
