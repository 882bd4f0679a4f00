"""A deck as a story. Its text is literal."""

import hashlib
from dataclasses import replace
from functools import lru_cache, partial

from ordinal_core.errors import InputError
from ordinal_lab.features.stories.lesson_file import as_given_scene
from ordinal_lab.features.stories.story import SETTINGS, Step, Story
from ordinal_lab.state.deck import Deck, Slide
from ordinal_lab.state.parts import State
from ordinal_lab.state.scene import Plane, Settings


@lru_cache(400)
def _placeholder(slide: Slide) -> Step:
    """Return the step without its scene. A deck may name a hundred scenes of 100,000 points each."""
    digest = hashlib.sha256(f"{slide.page} {slide.scene} {slide.points}".encode()).hexdigest()
    key = f"slide {digest[:10]}"
    return Step(key, "", slide.caption, State(), notes=slide.notes, is_literal=True, load=partial(_step_of, slide))


@lru_cache(40)
def _step_of(slide: Slide) -> Step:
    step = replace(_placeholder(slide), load=None)
    try:
        scene = slide.state(SETTINGS)
    except InputError as error:
        return replace(step, fault=str(error), verdict=False)
    step = replace(step, scene=as_given_scene(scene, scene[Plane].points), verdict=True, errors=True, hold=slide.hold)
    if slide.page == "compare":
        return replace(step, view="compare tug", controls=("C", "tug"))
    if (index := scene[Settings].loss) in range(len(scene[Plane].points.data)) and not scene[Settings].threshold:
        return replace(step, view="object loss", select=index, controls=("strategy", "C"))
    return replace(step, view="tug" if scene[Settings].threshold else "picture", controls=("strategy", "C", "tug"))


def story_of(name: str, deck: Deck) -> Story:
    return Story(name, deck.title, [_placeholder(slide) for slide in deck.slides], is_talk=True)
