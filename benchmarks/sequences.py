"""`ChainSVM` beside CRFsuite on the same features, one thread each.

python -m benchmarks.sequences TRAIN TEST   two BIO files

Each model's one setting is chosen on the last third of TRAIN. Only then is TEST looked at.
"""

import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import median

import pycrfsuite
from threadpoolctl import threadpool_limits

from ordinal_core import ChainSVM, read_corpus
from ordinal_core.structured.features import word_features
from ordinal_core.structured.mentions import tally

Sentences = list[list[list[str]]]
Tags = Sequence[Sequence[str]]
Predict = Callable[[Sentences], Tags]
REPEATS = 3


def chain_svm(margin: str, C: float, X: Sentences, y: Tags) -> Predict:
    return ChainSVM(C * len(X), margin).fit(X, y).predict


def crfsuite(c2: float, X: Sentences, y: Tags) -> Predict:
    """Train CRFsuite by L-BFGS, with its default stopping rule."""
    trainer = pycrfsuite.Trainer(params={"c2": c2}, verbose=False)
    tagger = pycrfsuite.Tagger()
    for features, tags in zip(X, y, strict=True):
        trainer.append(features, tags)
    with tempfile.TemporaryDirectory() as folder:
        path = str(Path(folder) / "model")
        trainer.train(path)
        tagger.open(path)
    return lambda sentences: [tagger.tag(features) for features in sentences]


MODELS: dict[str, tuple[Callable[..., Predict], str, tuple[float, ...]]] = {
    "CRFsuite": (crfsuite, "c2", (0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0)),
    "ChainSVM, Hamming margin": (partial(chain_svm, "hamming"), "C/n", (0.03, 0.1, 0.3, 1.0, 3.0)),
    "ChainSVM, margin 1": (partial(chain_svm, "unit"), "C/n", (0.03, 0.1, 0.3, 1.0, 3.0)),
}


def main(train_path: str, test_path: str) -> None:
    train, test = read_corpus(train_path), read_corpus(test_path)
    X, unseen = ([word_features(words) for words in corpus.words] for corpus in (train, test))
    y = train.tags
    cut = 2 * len(X) // 3
    chosen = {}
    for name, (fit, _, grid) in MODELS.items():
        scores = {value: tally(y[cut:], fit(value, X[:cut], y[:cut])(X[cut:])).f1 for value in grid}
        chosen[name] = max(grid, key=scores.__getitem__)
        print(name, "on the last third:", {value: round(f1, 4) for value, f1 in scores.items()}, file=sys.stderr)

    seconds: dict[str, list[float]] = {name: [] for name in MODELS}
    f1 = {}
    for name in [*MODELS] * REPEATS:
        start = time.perf_counter()
        predict = MODELS[name][0](chosen[name], X, y)
        seconds[name].append(time.perf_counter() - start)
        f1[name] = tally(test.tags, predict(unseen)).f1
    print("| model | setting | mention F1 | training | beside CRFsuite |\n|---|---|---|---|---|")
    for name, (_, setting, _) in MODELS.items():
        took = median(seconds[name])
        ratio = took / median(seconds["CRFsuite"])
        print(f"| {name} | {setting} = {chosen[name]:g} | {f1[name]:.4f} | {took:.1f} s | {ratio:.2f}× |")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    with threadpool_limits(1):
        main(*sys.argv[1:])
