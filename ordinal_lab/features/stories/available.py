"""All the stories that one user can open: those in files, their own exercises, and decks."""

from ordinal_lab.features.stories.catalogue import catalogue
from ordinal_lab.features.stories.exercises import exercise, exercise_seed
from ordinal_lab.features.stories.homework import EXERCISE_TITLES, Homework, homework_of
from ordinal_lab.features.stories.place import Place
from ordinal_lab.features.stories.slides import story_of
from ordinal_lab.features.stories.story import EXERCISES, OPENED_DECK, OWN_DECK, Story
from ordinal_lab.features.stories.student import Student
from ordinal_lab.state.deck import OpenedDeck, OwnDeck
from ordinal_lab.state.parts import State

EXERCISES_TITLE = "Exercises"


def exercises_of(homework: Homework, student: Student) -> Story:
    """Those that were set, or else one of each kind."""
    seed = exercise_seed(homework.seed, student.seed, student.restarts.count(EXERCISES))
    kinds = [kind for kind in EXERCISE_TITLES if kind in (homework.exercises or EXERCISE_TITLES)]
    return Story(EXERCISES, EXERCISES_TITLE, [exercise(kind, seed) for kind in kinds])


def available_stories(state: State) -> dict[str, Story]:
    decks = {OWN_DECK: state[OwnDeck].deck, OPENED_DECK: state[OpenedDeck].deck}
    own = {EXERCISES: exercises_of(homework_of(state), state[Student])}
    return catalogue().stories | own | {name: story_of(name, deck) for name, deck in decks.items() if deck.slides}


def find_step(state: State, place: Place) -> tuple[Story, int]:
    """The story and its step from 0; a first step if there is no such place."""
    stories = available_stories(state)
    story = stories.get(place.lesson) or next(iter(stories.values()))
    return story, place.part - 1 if story.name == place.lesson and 0 < place.part <= len(story.steps) else 0
