"""All the stories that one user can open: those in files, their own exercises, and decks."""

from ordinal_lab.features.stories.catalogue import catalogue
from ordinal_lab.features.stories.exercises import exercise_placeholder, exercise_seed
from ordinal_lab.features.stories.homework import EXERCISE_TITLES, Homework, exercise_kinds, homework_of
from ordinal_lab.features.stories.place import Place
from ordinal_lab.features.stories.slides import story_of
from ordinal_lab.features.stories.story import EXERCISES, OPENED_DECK, OWN_DECK, Story
from ordinal_lab.features.stories.student import Student
from ordinal_lab.state.deck import OpenedDeck, OwnDeck
from ordinal_lab.state.parts import State

EXERCISES_TITLE = "Exercises"


def exercises_of(homework: Homework, student: Student) -> Story:
    """Return this student's exercises: those that the homework sets, or else one of each kind."""
    seed = exercise_seed(homework.seed, student.seed, student.restarts.count(EXERCISES))
    kinds = exercise_kinds(homework) or list(EXERCISE_TITLES)
    return Story(EXERCISES, EXERCISES_TITLE, [exercise_placeholder(kind, seed) for kind in kinds])


def available_stories(state: State) -> dict[str, Story]:
    """Return the stories by their names, in the order of the course."""
    installed = catalogue().stories
    stories = installed | {EXERCISES: exercises_of(homework_of(state), state[Student])}
    for name, deck in ((OWN_DECK, state[OwnDeck].deck), (OPENED_DECK, state[OpenedDeck].deck)):
        if deck.slides:
            stories[name] = story_of(name, deck, installed)
    return stories


def find_step(state: State, place: Place) -> tuple[Story, int]:
    """Return the story and the index of the step at this place. If there is no such step, return a first one."""
    stories = available_stories(state)
    if place.lesson not in stories:
        return next(iter(stories.values())), 0
    story = stories[place.lesson]
    index = place.part - 1
    return story, index if 0 <= index < len(story.steps) else 0
