"""The features of each token, and the sparse matrix that they make."""

import re
from array import array
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

import numpy as np
from scipy.sparse import csr_array

Features = Mapping[str, float] | Sequence[str]
EDGE = "(no word)"
_TOKEN = re.compile(r"[^\W_]+|\S")


def tokenise(text: str) -> list[str]:
    """Split text into runs of letters and digits. Every other mark, including a hyphen, is a token of its own."""
    return _TOKEN.findall(text)


@lru_cache(maxsize=20_000)
def shape(word: str) -> str:
    """Write capitals as X, small letters as x and digits as 0, with at most two of a kind in a row."""
    letters = "".join(map(_character_shape, word))
    return re.sub(r"(.)\1+", r"\1\1", letters)


def _character_shape(character: str) -> str:
    if character.isupper():
        return "X"
    if character.isalpha():
        return "x"
    if character.isdigit():
        return "0"
    return character


def _ending(word: str) -> str:
    return f"…{word if word == EDGE else word[-3:]}"


def word_feature(word: str) -> str:
    return f"is “{word.lower()}”"


def word_features(words: Sequence[str]) -> list[list[str]]:
    """List the features of each word. Their names are readable, so that a page can show them as they are."""
    lower = [EDGE, EDGE, *(word.lower() for word in words), EDGE, EDGE]
    shapes = [EDGE, *map(shape, words), EDGE]
    tokens = []
    for i in range(len(words)):
        earlier, before, word, after, later = lower[i : i + 5]
        tokens.append(
            [
                "bias",
                word_feature(word),
                f"has shape {shapes[i + 1]}",
                *(f"starts with “{word[:size]}”" for size in (3, 4) if len(word) > size),
                *(f"ends with “{word[-size:]}”" for size in (2, 3, 4) if len(word) > size),
                f"follows “{before}”",
                f"precedes “{after}”",
                f"follows shape {shapes[i]}",
                f"precedes shape {shapes[i + 2]}",
                f"follows “{_ending(before)}”",
                f"precedes “{_ending(after)}”",
                f"ends “{before} {word}”",
                f"begins “{word} {after}”",
                f"is two words after “{earlier}”",
                f"is two words before “{later}”",
            ]
        )
    return tokens


def feature_matrix(tokens: Iterable[Features], vocabulary: dict[str, int], learn: bool) -> csr_array:
    """Build a matrix with one row per token.

    With `learn`, a new feature name is added to the `vocabulary`. Otherwise it is ignored.
    """
    columns = array("i")
    values = array("d")
    starts = [0]
    for token in tokens:
        names = token if learn else [name for name in token if name in vocabulary]
        columns.extend([vocabulary.setdefault(name, len(vocabulary)) for name in names])
        values.extend([token[name] for name in names] if isinstance(token, Mapping) else [1.0] * len(names))
        starts.append(len(columns))
    parts = np.array(values), np.array(columns, dtype=np.int32), np.array(starts, dtype=np.int32)
    return csr_array(parts, shape=(len(starts) - 1, len(vocabulary)))
