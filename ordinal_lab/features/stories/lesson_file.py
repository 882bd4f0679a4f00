"""Reading a lesson's TOML file. docs/teaching.md gives the format."""

import hashlib
import json
import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl

import msgspec
import numpy as np

from ordinal_core.data.dataset import Dataset
from ordinal_core.errors import InputError, listed, quoted
from ordinal_lab.features.stories.step_keys import with_keys
from ordinal_lab.features.stories.story import (
    CONTROLS,
    PANELS,
    SETTINGS,
    TOOLS,
    VIEWS,
    Challenge,
    Question,
    Step,
    Story,
)
from ordinal_lab.state import edits, link
from ordinal_lab.state.deck import HELD
from ordinal_lab.state.fields import Choice, Subset
from ordinal_lab.state.ghost import ghost_of, without_ghost
from ordinal_lab.state.parts import State, link_names
from ordinal_lab.state.points import Generated, Points, own_points
from ordinal_lab.state.presets import PLAIN_AXES
from ordinal_lab.state.scene import Plane

# A step that names no layers has these, so that its text can speak of any mark.
ALL_MARKS = "regions,hyperplanes,margins,intervals,direction,support,slacks,disorder,violators"
_PLAIN_WORDS = {
    "Object missing required field": "it has no",
    "Object contains unknown field": "there is no such key as",
    "Expected": "it needs",
    "`$.": "'",
    "`": "'",
}
# What is left of a LaTeX command such as \frac or \theta between double quotes, once the text is written as JSON.
_CONTROL_CHARACTER = re.compile(r"(?<!\\)(?:\\\\)*(\\[bf]|\\[rt](?=[a-z]{2}))")


@dataclass(frozen=True)
class _LessonTable:
    """The top level of a lesson file. Answers to another `edition` of the lesson do not count."""

    title: str | int | float
    steps: list[dict[str, Any]]
    points: dict[str, list[tuple[float, float]]] = field(default_factory=dict)
    talk: bool = False
    edition: int = 1


class _StepTable(msgspec.Struct, forbid_unknown_fields=True):
    """The keys that a step may have in the file, with their defaults."""

    title: str
    text: str
    scene: str = ""
    only: list[str] = []
    view: str = "picture"
    panels: str = "both"
    verdict: bool | str | None = None
    hold: list[str] = []
    tools: str | None = None
    controls: list[str] | str = []
    select: int | None = None
    numbered: bool = False
    errors: bool = False
    question: Question | None = None
    challenge: Challenge | None = None
    notes: str = ""
    minutes: float = 0
    formerly: list[str | int] | str | int = []


def _in_plain_words(error: msgspec.ValidationError) -> str:
    """Reword msgspec's message for the author of a lesson."""
    text = str(error)
    for technical, plain in _PLAIN_WORDS.items():
        text = text.replace(technical, plain)
    return text


def as_given(points: Points) -> Points:
    """Make these the step's original points, so that edits which came with a link do not count as the student's.

    Their lineage is a digest of their content, and so is the same after a restart of the server.
    """
    if points.needs_listing:
        points = points.as_own_data()
        names = repr((points.data.rank_names, points.data.feature_names)).encode()
        return replace(points, lineage=hashlib.sha256(points.original_file.content + names).hexdigest()[:8])
    return replace(points, lineage=" ".join([points.lineage, *points.chain])) if points.chain else points


def as_given_scene(scene: State, points: Points) -> State:
    """Return the scene with `as_given` points, and with its ghost made to belong to them."""
    given = as_given(points)
    ghost = ghost_of(scene)
    if ghost and ghost.points:
        earlier = ghost.points.as_own_data() if given.is_own else ghost.points
        tag_after = given.tag if ghost.tag_after == points.tag else ""
        scene = scene.put(replace(ghost, points=replace(earlier, lineage=given.lineage), tag_after=tag_after))
    return scene.put(Plane(given))


def _scene_query(given: _StepTable) -> dict[str, str]:
    """Return the parameters of the step's `scene`, which is a whole link or just its query."""
    return dict(parse_qsl(re.split("[?#]", given.scene)[-1]))


def _read_scene(given: _StepTable, lesson: _LessonTable) -> State:
    """Return the step's scene. It has the lesson's own `points` if its link names no data."""
    query = _scene_query(given)
    scene, faults = link.from_query(State(), {"layers": ALL_MARKS} | query, SETTINGS)
    if faults:
        raise InputError(f"its scene cannot be opened. {faults[0].removeprefix('Part of the link was ignored. ')}")
    points = scene[Plane].points
    if lesson.points and not query.keys() & {"preset", "scene", *link_names(Generated)}:
        groups = lesson.points.values()
        features = np.array([point for group in groups for point in group], dtype=float).reshape(-1, 2)
        ranks = np.repeat(np.arange(len(groups)), [len(group) for group in groups])
        points = own_points(Dataset(features, ranks, PLAIN_AXES, tuple(lesson.points)), standardize=False)
    if given.only:
        wanted_ranks = [
            points.data.rank_names.index(Choice(points.data.rank_names).read("only", name)) for name in given.only
        ]
        data = edits.keep(points.data, np.isin(points.data.ranks, wanted_ranks))
        points = Points(data, data, points.scaling, None)  # so an automatic γ comes from these ranks alone
        scene = without_ghost(scene)
    return as_given_scene(scene, points)


def _warnings(table: dict[str, Any], given: _StepTable) -> Iterator[str]:
    """Yield the likely mistakes that can be seen in the step's table without playing it."""
    names = _scene_query(given).keys()
    if unknown := sorted(names - link.scene_names(SETTINGS)):
        yield f"its scene names {listed(unknown)}, which is no setting and has no effect"
    if found := _CONTROL_CHARACTER.search(json.dumps(table, default=str)):
        yield f"TOML reads the {found[1]} in its text as a control character. Write formulas in 'single quotes'"


def _digest(values: object) -> str:
    return hashlib.sha256(json.dumps(values).encode()).hexdigest()[:8]


def _task_digest(given: _StepTable, lesson: _LessonTable) -> str:
    """Return a digest of what the step asks. The layers and the order of the options are no part of that."""
    scene = _scene_query(given)
    scene.pop("layers", None)
    question = (given.question.ask, sorted(given.question.options)) if given.question else None
    challenge = given.challenge.task if given.challenge else None
    return _digest([sorted(scene.items()), given.only, lesson.points, question, challenge])


def _answer_digest(given: _StepTable) -> str:
    """Return a digest of what the step accepts as right."""
    question = (given.question.options, given.question.answer) if given.question else None
    challenge = given.challenge.check if given.challenge else None
    return _digest([question, challenge])


def _convert_step(table: dict[str, Any]) -> _StepTable:
    """Check the keys and types of a step's table. A question's answer may be written as a bare number."""
    for name, kind in (("question", Question), ("challenge", Challenge)):
        if isinstance(table.get(name), dict) and (unknown := table[name].keys() - kind.__dataclass_fields__.keys()):
            raise InputError(f"its {name} has no such key as {listed(sorted(unknown))}")
    question = table.get("question")
    if isinstance(question, dict) and isinstance(question.get("answer"), int | float):
        question["answer"] = str(question["answer"])
    try:
        return msgspec.convert(table, _StepTable)
    except msgspec.ValidationError as error:
        raise InputError(_in_plain_words(error)) from None


def _default_tools(challenge: Challenge | None) -> str:
    """Allow all edits for a challenge, unless its check counts the moved objects."""
    return "edit" if challenge is not None and "moved" not in challenge.check else "move"


def _read_step(table: dict[str, Any], lesson: _LessonTable) -> Step:
    """Return the step without its key, which depends on the other steps."""
    given = _convert_step(table)
    scene = _read_scene(given, lesson)
    if given.select is not None and not 0 <= given.select < len(scene[Plane].points.data):
        raise InputError(f"there is no object {given.select} to select. Objects count from 0")
    controls = Subset(CONTROLS).read("controls", given.controls)
    return Step(
        key="",
        title=given.title,
        text=given.text,
        scene=scene,
        view=Choice(VIEWS).read("view", given.view),
        panels=Choice(PANELS).read("panels", given.panels),
        verdict=given.verdict,
        hold=tuple(Subset(HELD).read("hold", given.hold)),
        tools=Choice(TOOLS).read("tools", given.tools or _default_tools(given.challenge)),
        controls=tuple(name for name in CONTROLS if name in controls),
        select=given.select,
        numbered=given.numbered,
        errors=given.errors,
        question=given.question,
        challenge=given.challenge,
        notes=given.notes,
        minutes=given.minutes,
        warnings=tuple(_warnings(table, given)),
        task_digest=_task_digest(given, lesson),
        answer_digest=_answer_digest(given),
        formerly=tuple(given.formerly) if isinstance(given.formerly, list) else (given.formerly,),
    )


def read_lesson(path: Path, name: str) -> Story:
    """Read a lesson file. Raises InputError if it is no lesson at all. A step that cannot be read gets a `fault`."""
    try:
        lesson = msgspec.convert(tomllib.loads(path.read_text(encoding="utf-8-sig")), _LessonTable)
    except msgspec.ValidationError as error:
        raise InputError(_in_plain_words(error)) from None
    except UnicodeError:
        raise InputError("it is not UTF-8 text. Save it in that encoding") from None
    except (OSError, tomllib.TOMLDecodeError) as error:
        raise InputError(f"it cannot be read as TOML: {error}") from None
    if not lesson.steps:
        raise InputError("it has no 'steps'")
    steps = []
    for number, table in enumerate(lesson.steps, 1):
        try:
            steps.append(_read_step(table, lesson))
        except InputError as error:
            empty = Step(key="", title=str(table.get("title", "")), text="", scene=State())
            steps.append(faulty_step(empty, path, number, str(error)))
    return Story(name, str(lesson.title), with_keys(steps, name, lesson.edition), lesson.talk, lesson.edition)


def faulty_step(step: Step, path: Path, number: int, cause: str) -> Step:
    """Return a stand-in for a step that cannot be played. It shows the step's scene, and the cause."""
    title = f" ({quoted(step.title)})" if step.title else ""
    fault = f"{path.name}, step {number}{title}: {cause.rstrip('.')}."
    return Step(step.key, step.title, "", step.scene, fault=fault, formerly=step.formerly)
