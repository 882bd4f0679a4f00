"""A deck as a story. Its own text is literal. Only the steps that it takes from installed lessons are evaluated."""

import hashlib
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache, partial

from ordinal_core.errors import InputError, quoted
from ordinal_lab.features.stories.answers import Answer
from ordinal_lab.features.stories.lesson_file import as_given_scene
from ordinal_lab.features.stories.step_keys import renamed_step
from ordinal_lab.features.stories.story import SETTINGS, Step, Story
from ordinal_lab.state.deck import Deck, Slide
from ordinal_lab.state.parts import State
from ordinal_lab.state.scene import Plane, Settings


@lru_cache(400)
def _placeholder(slide: Slide) -> Step:
    """Return the step without its scene. A deck may name a hundred scenes of 100,000 points each."""
    digest = hashlib.sha256(f"{slide.page} {slide.scene} {slide.points}".encode()).hexdigest()
    key = f"slide {digest[:10]}"
    return Step(key, "", slide.caption, State(), notes=slide.notes, is_literal=True, load=partial(_loaded_step, slide))


@lru_cache(40)
def _loaded_step(slide: Slide) -> Step:
    step = replace(_placeholder(slide), load=None)
    try:
        scene = slide.state(SETTINGS)
    except InputError as error:
        return replace(step, fault=str(error), verdict=False)
    step = replace(step, scene=as_given_scene(scene, scene[Plane].points), verdict=True, errors=True, hold=slide.hold)
    if slide.page == "compare":
        return replace(step, view="compare tug", controls=("C", "tug"))
    if scene[Settings].lift and not scene[Settings].threshold:
        bends = ("gamma",) if scene[Settings].kernel != "linear" else ()
        return replace(step, view="lift", controls=("C", *bends, "tilt", "bumps"))
    if scene[Settings].dual >= 0 and not scene[Settings].threshold:
        return replace(step, view="dual", errors=False, controls=("strategy", "C", "dual", "multiplier"))
    if (index := scene[Settings].loss) in range(len(scene[Plane].points.data)) and not scene[Settings].threshold:
        return replace(step, view="object loss", select=index, controls=("strategy", "C"))
    return replace(step, view="tug" if scene[Settings].threshold else "picture", controls=("strategy", "C", "tug"))


def _borrowed_step(slide: Slide, installed: Mapping[str, Story]) -> Step:
    """Return the step that a slide names. It has a key of its own, so that it is no part of any homework."""
    key = f"slide {hashlib.sha256(slide.step.encode()).hexdigest()[:10]}"
    step = None
    if story := installed.get(slide.lesson):
        step = next((each for each in story.steps if each.key == slide.step), None)
        step = step or renamed_step(slide.step, Answer(), story)
    if step is None:
        fault = f"It shows {quoted(slide.step, 100)} of the lesson {quoted(slide.lesson)}, which is not installed here."
        return Step(key, slide.caption, "", State(), verdict=False, fault=fault)
    if step.load:  # a slide of a deck that the teacher has installed
        return step
    return replace(step, key=key, title=slide.caption or step.title, formerly=())


def step_of(slide: Slide, installed: Mapping[str, Story]) -> Step:
    return _borrowed_step(slide, installed) if slide.lesson else _placeholder(slide)


def story_of(name: str, deck: Deck, installed: Mapping[str, Story]) -> Story:
    return Story(name, deck.title, [step_of(slide, installed) for slide in deck.slides], is_talk=True)
