"""Lessons as TOML files: the built-in ones, then those in the folder that ORDINAL_LAB_LESSONS names."""

import hashlib
import os
import tomllib
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl

import numpy as np

from ordinal_core.data.dataset import Dataset
from ordinal_core.errors import InputError
from ordinal_lab.engine.compared import Compared
from ordinal_lab.state import fields, link
from ordinal_lab.state.parts import State, link_names
from ordinal_lab.state.points import Generated, own_points
from ordinal_lab.state.presets import PLAIN_AXES
from ordinal_lab.state.scene import Plane, Settings

CONTENT = Path(__file__).parent / "content"
SETTINGS = Settings, Compared
# A step that names no layers has these, so that its text can speak of any mark.
ALL_MARKS = "regions,hyperplanes,margins,intervals,direction,support,slacks,disorder,violators"
VIEWS = ("picture", "compare", "loss", "hand", "hand and optimum")


@dataclass(frozen=True)
class Question:
    """`answer` is an expression that gives the right option's number, from 1. `reveal` are settings shown after it."""

    ask: str
    options: list[str]
    answer: str
    because: str
    reveal: str = ""


@dataclass(frozen=True)
class Challenge:
    """`check` is an expression. `solution` and `near_miss` each hold `settings`, and `moves` as [object, x, y]."""

    task: str
    check: str
    hint: str
    solution: dict[str, Any]
    praise: str = ""
    near_miss: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Step:
    title: str
    text: str
    scene: State
    view: str = "picture"
    controls: list[str] = field(default_factory=list)
    select: int | None = None
    question: Question | None = None
    challenge: Challenge | None = None


@dataclass(frozen=True, eq=False)
class Lesson:
    name: str
    title: str
    steps: list[Step]


def with_settings(scene: State, query: str) -> State:
    return scene.put(*(scene[kind].updated(dict(parse_qsl(query))) for kind in SETTINGS))


def _step(part: dict[str, Any], points: dict[str, list[list[float]]] | None) -> Step:
    """`scene` is a link, or just its query. The lesson's own `points` apply if it names no data."""
    query = dict(parse_qsl(part.pop("scene", "").rpartition("?")[2]))
    scene, faults = link.from_query(State(), {"layers": ALL_MARKS} | query, SETTINGS)
    if points and not query.keys() & {"preset", "scene", *link_names(Generated)}:
        ranks = np.repeat(np.arange(len(points)), [len(group) for group in points.values()])
        data = Dataset(np.vstack(list(points.values())).astype(float), ranks, PLAIN_AXES, tuple(points))
        scene = scene.put(Plane(own_points(data, standardize=False)))
    if (own := scene[Plane].points).is_own:  # named by their content, so that kept work finds them after a restart
        scene = scene.put(Plane(replace(own, lineage=hashlib.sha256(own.original_file.content).hexdigest()[:8])))
    extras: dict[str, Any] = {
        name: kind(**part.pop(name))
        for name, kind in (("question", Question), ("challenge", Challenge))
        if name in part
    }
    step = Step(scene=scene, **part, **extras)
    fields.Choice(VIEWS).read("view", step.view)
    fields.Subset(("strategy", "C", "kernel")).read("controls", step.controls)
    if faults or not (step.select is None or 0 <= step.select < len(scene[Plane].points.data)):
        raise InputError(faults[0] if faults else f"There is no object {step.select} to select.")
    return step


@lru_cache(maxsize=200)
def _read(path: Path, _modified: float) -> Lesson:
    document = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    steps = [_step(part, document.get("points")) for part in document["steps"]]
    if not steps:
        raise KeyError("steps")
    return Lesson(path.stem.lstrip("0123456789-") or path.stem, str(document["title"]), steps)


def catalogue() -> tuple[dict[str, Lesson], list[str]]:
    """The lessons by name, and a notice for each file that cannot be read."""
    lessons, notices = {}, []
    for folder in filter(None, (str(CONTENT), os.environ.get("ORDINAL_LAB_LESSONS"))):
        for path in sorted(Path(folder).glob("*.toml")):
            try:
                lesson = _read(path, path.stat().st_mtime)
                lessons[lesson.name] = lesson
            except (OSError, ValueError, TypeError, KeyError, AttributeError) as error:
                cause = f"it has no {error}" if isinstance(error, KeyError) else error
                notices.append(f"The lesson {path.name} was left out: {cause}. docs/teaching.md gives the format.")
    return lessons, notices


def glossary() -> dict[str, str]:
    return tomllib.loads((CONTENT.parent / "glossary.toml").read_text(encoding="utf-8"))
