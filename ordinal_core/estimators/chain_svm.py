"""The linear-chain structured SVM, in the manner of a scikit-learn estimator."""

from collections.abc import Iterable, Iterator, Mapping
from numbers import Real
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_array, issparse, vstack
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from ordinal_core import limits
from ordinal_core.arrays import Ints
from ordinal_core.errors import InputError, counted, listed
from ordinal_core.estimators import checks
from ordinal_core.estimators.labels import distinct_labels
from ordinal_core.structured.chain import Chains
from ordinal_core.structured.cutting_planes import MARGINS, MAX_ROUNDS, Learner
from ordinal_core.structured.features import Features, feature_matrix, word_features
from ordinal_core.structured.mentions import tally

_FORMS = "a list of words, a list with a dict or list of features for each token, or a (tokens, features) array"


class ChainSVM(BaseEstimator):
    """Minimise ½ w·w + (C/n) Σ ξ, where each of n sentences' tags must lead every other labelling by a margin less ξ.

    A sentence of X is a list of words, which get the built-in features; a list with a dict or a list of
    features for each token; or a dense or sparse (tokens, features) array. y holds a list of tags for each.

    Args:
        C: The price of the mean slack, so more sentences want a larger C.
        margin: "hamming" asks for a lead of 1 for each tag that differs; "unit" for 1 in all.
        tol: Training stops at this relative duality gap.
        max_iter: The most rounds of cutting planes. `fit` warns if they do not reach `tol`.

    Attributes:
        classes_: The sorted tags.
        coef_, vocabulary_: (K, F) weights, and each feature name's column; None for arrays.
        transitions_: (K, K), from the row's tag to the column's.
        slacks_: ξ, (n,).
        objective_, duality_gap_: The objective of the returned weights, and its relative gap.
        gaps_, n_iter_: The gap after each round, and their number.
    """

    def __init__(
        self, C: float = 1000.0, margin: str = "hamming", tol: float = 0.01, max_iter: int = MAX_ROUNDS
    ) -> None:
        self.C = C
        self.margin = margin
        self.tol = tol
        self.max_iter = max_iter

    def fit(self, X: Any, y: Any) -> Self:
        """Train on the sentences X and their lists of tags y."""
        C = checks.positive("C", self.C)
        margin = checks.one_of("margin", self.margin, MARGINS)
        tol = checks.positive("tol", self.tol)
        rounds = checks.integer("max_iter", self.max_iter, 1)
        sentences, lengths = _sentences(X)
        labels, tags = _tags(y, lengths)
        vocabulary: dict[str, int] | None = None if _is_array(sentences[0]) else {}
        learner = Learner(Chains.of(_matrix(sentences, vocabulary, learn=True), lengths, len(labels)), tags, C, margin)
        last = learner.step()
        while last.gap > tol and len(learner.history) < rounds:
            last = learner.step()
        if last.gap > tol:
            checks.warn_if(
                f"After {counted(rounds, 'round')} the relative duality gap is {last.gap:.1e}, above tol={tol:g}. "
                "Raise max_iter or tol, or choose a smaller C."
            )

        table = learner.weights.reshape(-1, len(labels))
        self.classes_ = labels
        self.vocabulary_ = vocabulary
        self.coef_ = table[: -len(labels)].T
        self.transitions_ = table[-len(labels) :]
        self.slacks_ = learner.slacks
        self.objective_ = last.objective
        self.duality_gap_ = last.gap
        self.gaps_ = np.array([each.gap for each in learner.history])
        self.n_iter_ = len(learner.history)
        return self

    def predict(self, X: Any) -> list[list[Any]]:
        """Return the best labelling of each sentence."""
        check_is_fitted(self)
        sentences, lengths = _sentences(X)
        features = _matrix(sentences, self.vocabulary_, learn=False)
        if features.shape[1] != self.coef_.shape[1]:
            raise InputError(f"X has {features.shape[1]} features, but the model was trained on {self.coef_.shape[1]}.")
        chains = Chains.of(features, lengths, len(self.classes_))
        best = chains.lattice(np.vstack([self.coef_.T, self.transitions_]).ravel()).best()
        return [tags.tolist() for tags in chains.layout.split(self.classes_[best])]

    def score(self, X: Any, y: Any) -> float:
        """Compute the mention F1. A term counts as right if its ends and its kind, read from BIO tags, are right."""
        predicted = self.predict(X)
        y = list(y)
        _check_lengths(y, np.array([len(tags) for tags in predicted]))
        true_tags = [[str(tag) for tag in tags] for tags in y]
        predicted_tags = [[str(tag) for tag in tags] for tags in predicted]
        return tally(true_tags, predicted_tags).f1


def _is_array(sentence: Any) -> bool:
    """Check whether a sentence is a numeric (tokens, features) array, rather than words or named features."""
    if issparse(sentence) or isinstance(sentence, np.ndarray):
        return sentence.dtype.kind in "biuf" and sentence.ndim == 2
    first = sentence[0]
    return isinstance(first, list | tuple | np.ndarray) and len(first) > 0 and isinstance(first[0], Real)


def _sentences(X: Any) -> tuple[list[Any], Ints]:
    """Check X, and return its sentences and their lengths."""
    sentences = list(X) if isinstance(X, Iterable) and not isinstance(X, str) else []
    if not sentences or not all(issparse(each) or isinstance(each, list | tuple | np.ndarray) for each in sentences):
        raise InputError(f"X must be a list of sentences, each {_FORMS}. Split a text into its words first.")
    lengths = np.array([each.shape[0] if issparse(each) else len(each) for each in sentences])
    for index in np.flatnonzero((lengths == 0) | (lengths > limits.SENTENCE_TOKENS)):
        raise InputError(
            f"Sentence {index} has {lengths[index]:,} tokens, and must have 1 to {limits.SENTENCE_TOKENS:,}. "
            "Drop it or split it."
        )
    return sentences, lengths


def _matrix(sentences: list[Any], vocabulary: dict[str, int] | None, learn: bool) -> csr_array:
    """Build the features of all tokens. With `learn`, new feature names are added to the vocabulary."""
    try:
        if any(_is_array(each) != (vocabulary is None) for each in sentences):
            raise ValueError
        if vocabulary is None:
            matrix = vstack([csr_array(each if issparse(each) else np.array(each), dtype=float) for each in sentences])
        else:
            matrix = feature_matrix(_tokens(sentences), vocabulary, learn)
    except InputError:
        raise
    except (TypeError, ValueError):
        raise InputError(f"Every sentence, in training and prediction, must have the same form: {_FORMS}.") from None
    if not (np.abs(matrix.data) <= limits.MAGNITUDE).all():
        raise InputError(
            "X contains NaN, infinity or a number too large to compute with. Drop or rescale that feature."
        )
    return csr_array(matrix)


def _tokens(sentences: list[Any]) -> Iterator[Features]:
    """Yield each token's features. In a dict, a text value makes the feature "name=value"."""
    for index, sentence in enumerate(sentences):
        if all(isinstance(token, str) for token in sentence):
            yield from word_features(sentence)
            continue
        for token in sentence:
            if isinstance(token, str) or not isinstance(token, Iterable):
                invalid = next(each for each in sentence if not isinstance(each, str))
                raise InputError(f"Sentence {index} holds {invalid!r} among its tokens. A sentence is {_FORMS}.")
            if isinstance(token, Mapping):
                yield dict((f"{k}={v}", 1.0) if isinstance(v, str) else (k, v) for k, v in token.items())
            else:
                yield list(token)


def _check_lengths(y: list[Any], lengths: Ints) -> None:
    """Raise InputError unless y has one tag for each token of each sentence."""
    if len(y) != len(lengths):
        raise InputError(f"X has {counted(len(lengths), 'sentence')} and y has {len(y):,}. Give each its list of tags.")
    for index, tags in enumerate(y):
        if not hasattr(tags, "__len__") or len(tags) != lengths[index]:
            raise InputError(
                f"Sentence {index} has {counted(lengths[index], 'token')}. Give it a list of as many tags."
            )


def _tags(y: Any, lengths: Ints) -> tuple[Any, Ints]:
    """Check y, and return the sorted tags and each token's index among them."""
    y = list(y) if isinstance(y, Iterable) else []
    _check_lengths(y, lengths)
    flat = [tag for tags in y for tag in tags]
    is_text = any(isinstance(tag, str) for tag in flat)
    labels, tags = distinct_labels(np.array(flat, dtype=object if is_text else None), len(flat))
    if not 2 <= len(labels) <= limits.RANKS:
        raise InputError(
            f"Training needs 2 to {limits.RANKS} different tags, and y has {len(labels):,}: {listed(labels)}."
        )
    return labels, tags
