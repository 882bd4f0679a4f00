"""The built-in corpus, and the split into sentences to train on and to test on."""

import re
from functools import cache
from importlib.resources import files

from ordinal_core.data.tagged import Corpus
from ordinal_core.structured.features import tokenise

HELD_OUT = 5


@cache
def built_in() -> Corpus:
    """Read the built-in corpus, in which square brackets mark the terms."""
    lines = files(__package__).joinpath("corpus.txt").read_text(encoding="utf-8").splitlines()
    words = []
    tags = []
    for line in lines:
        if line.startswith("#"):
            continue
        line_words: list[str] = []
        line_tags: list[str] = []
        for i, piece in enumerate(re.split(r"[\[\]]", line)):
            is_term = i % 2 == 1
            for place, word in enumerate(tokenise(piece)):
                line_words.append(word)
                if is_term:
                    line_tags.append("B" if place == 0 else "I")
                else:
                    line_tags.append("O")
        words.append(tuple(line_words))
        tags.append(tuple(line_tags))
    return Corpus(tuple(words), tuple(tags))


def split(corpus: Corpus) -> tuple[Corpus, Corpus]:
    """Split the corpus into training and test sentences. Every fifth sentence is held out."""
    training = [i for i in range(len(corpus)) if (i + 1) % HELD_OUT != 0]
    test = [i for i in range(len(corpus)) if (i + 1) % HELD_OUT == 0]
    return corpus.part(training), corpus.part(test)


def bio_file(corpus: Corpus) -> str:
    """Write the corpus with a token and its tag on each line, and a blank line between sentences."""
    sentences = (zip(words, tags, strict=True) for words, tags in zip(corpus.words, corpus.tags, strict=True))
    return "\n".join("".join(f"{word}\t{tag}\n" for word, tag in sentence) for sentence in sentences)
