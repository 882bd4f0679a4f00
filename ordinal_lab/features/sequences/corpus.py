"""The built-in corpus, and the split into sentences to train on and to test on."""

import re
from functools import cache
from importlib.resources import files

from ordinal_core.data.tagged import Corpus
from ordinal_core.structured.features import tokenise

HELD_OUT = 5


@cache
def built_in() -> Corpus:
    lines = files(__package__).joinpath("corpus.txt").read_text(encoding="utf-8").splitlines()
    words, tags = [], []
    for line in (line for line in lines if not line.startswith("#")):
        pieces = [tokenise(piece) for piece in re.split(r"[\[\]]", line)]  # every second piece is a term
        words.append(tuple(word for piece in pieces for word in piece))
        tags.append(
            tuple(
                "O" if i % 2 == 0 else "I" if place else "B"
                for i, piece in enumerate(pieces)
                for place in range(len(piece))
            )
        )
    return Corpus(tuple(words), tuple(tags))


def split(corpus: Corpus) -> tuple[Corpus, Corpus]:
    """Every fifth sentence is held out."""
    numbers = range(len(corpus))
    seen, unseen = ([i for i in numbers if (i % HELD_OUT == HELD_OUT - 1) == held] for held in (False, True))
    return corpus.part(seen), corpus.part(unseen)


def bio_file(corpus: Corpus) -> str:
    sentences = (zip(words, tags, strict=True) for words, tags in zip(corpus.words, corpus.tags, strict=True))
    return "\n".join("".join(f"{word}\t{tag}\n" for word, tag in sentence) for sentence in sentences)
