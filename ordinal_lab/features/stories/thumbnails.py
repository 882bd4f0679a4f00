"""The small picture of each slide in the deck's editor."""

from functools import lru_cache

from ordinal_core.data.generators import Recipe
from ordinal_core.errors import InputError
from ordinal_lab.engine.page import Context
from ordinal_lab.engine.results import Results
from ordinal_lab.features.stories import pictures
from ordinal_lab.features.stories.attempt import Attempt
from ordinal_lab.features.stories.catalogue import NO_PAGES, catalogue
from ordinal_lab.features.stories.slides import story_of
from ordinal_lab.features.stories.story import OWN_DECK
from ordinal_lab.figures.thumbnail import thumbnail
from ordinal_lab.state.deck import MAX_SLIDES, Deck, Slide
from ordinal_lab.state.parts import State

# A picture is made while the page waits, so a slide with more objects than this gets none.
MAX_OBJECTS = 500


@lru_cache(4 * MAX_SLIDES)
def thumbnail_of(slide: Slide) -> str | None:
    """Return the slide's picture as SVG, or None if it has none or that would be slow."""
    try:
        if isinstance(slide.source, Recipe) and slide.source.size > MAX_OBJECTS:
            return None
        story = story_of(OWN_DECK, Deck(slides=(slide,)), catalogue().stories)
        attempt = Attempt(Context(NO_PAGES, State(), Results()), story, 0)
        if attempt.step.fault or len(attempt.scene.points.data) > MAX_OBJECTS:
            return None
        return thumbnail(pictures.picture(attempt.with_picture()).figure)
    except InputError:
        return None
