"""A deck as a story. Its text is literal."""

import hashlib
from functools import lru_cache

from ordinal_lab.features.stories.lesson_file import as_given
from ordinal_lab.features.stories.story import SETTINGS, Step, Story
from ordinal_lab.state.deck import Deck, Slide
from ordinal_lab.state.scene import Plane, Settings


@lru_cache(400)
def _step_of(slide: Slide) -> Step:
    scene, key = slide.state(SETTINGS), hashlib.sha256(f"{slide.page} {slide.scene} {slide.points}".encode())
    is_compared = slide.page == "compare"
    return Step(
        f"slide {key.hexdigest()[:10]}",
        "",
        slide.caption,
        scene.put(Plane(as_given(scene[Plane].points))),
        view="compare tug" if is_compared else "tug" if scene[Settings].threshold else "picture",
        verdict=True,
        hold=slide.hold,
        controls=("C", "tug") if is_compared else ("strategy", "C", "tug"),
        notes=slide.notes,
        is_literal=True,
    )


def story_of(name: str, deck: Deck) -> Story:
    return Story(name, deck.title, [_step_of(slide) for slide in deck.slides], is_talk=True)
