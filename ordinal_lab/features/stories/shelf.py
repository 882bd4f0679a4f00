"""All the stories that one user can open: those in files, their own exercises, and decks."""

import hashlib
from functools import lru_cache

from ordinal_lab.features.stories.catalogue import EXERCISES, OPENED_DECK, OWN_DECK, catalogue
from ordinal_lab.features.stories.exercises import exercise
from ordinal_lab.features.stories.lesson_file import as_given
from ordinal_lab.features.stories.progress import EXERCISE_TITLES, Homework, Place, Student
from ordinal_lab.features.stories.story import SETTINGS, Step, Story
from ordinal_lab.state.deck import Deck, OpenedDeck, OwnDeck, Slide
from ordinal_lab.state.parts import State
from ordinal_lab.state.scene import Plane, Settings

EXERCISES_TITLE = "Exercises"


def exercises_of(homework: Homework, student: Student) -> Story:
    """Those that were set, or else one of each kind."""
    seed = f"{homework.seed}-{student.seed}-{student.restarts.count(EXERCISES)}"
    kinds = [kind for kind in EXERCISE_TITLES if kind in (homework.exercises or EXERCISE_TITLES)]
    return Story(EXERCISES, EXERCISES_TITLE, [exercise(kind, seed) for kind in kinds])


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


def stories_of(state: State) -> dict[str, Story]:
    decks = {OWN_DECK: state[OwnDeck].deck, OPENED_DECK: state[OpenedDeck].deck}
    own = {EXERCISES: exercises_of(state[Homework], state[Student])}
    return catalogue()[0] | own | {name: story_of(name, deck) for name, deck in decks.items() if deck.slides}


def nearest(state: State, place: Place) -> tuple[Story, int]:
    """The story and its step from 0; a first step if there is no such place."""
    stories = stories_of(state)
    story = stories.get(place.lesson) or next(iter(stories.values()))
    return story, place.part - 1 if story.name == place.lesson and 0 < place.part <= len(story.steps) else 0
