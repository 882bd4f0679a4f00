"""Support vector machines that learn ranks. `__all__` is the public interface."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ordinal_core.data.reading import read_corpus, read_dataset
    from ordinal_core.data.saved_model import load_model
    from ordinal_core.estimators.chain_svm import ChainSVM
    from ordinal_core.estimators.multiclass import ECOC, MulticlassSVM
    from ordinal_core.estimators.ordinal_svm import OrdinalSVM
    from ordinal_core.estimators.proportional_odds import ProportionalOdds
    from ordinal_core.estimators.ranking_svm import RankingSVM
    from ordinal_core.estimators.relatives import OrdinalEnsemble, PRank, SumOfMarginsSVM

__all__ = [
    "ECOC",
    "ChainSVM",
    "MulticlassSVM",
    "OrdinalEnsemble",
    "OrdinalSVM",
    "PRank",
    "ProportionalOdds",
    "RankingSVM",
    "SumOfMarginsSVM",
    "load_model",
    "read_corpus",
    "read_dataset",
]

# scikit-learn takes seconds to import, so an estimator's module loads on first use.
_MODULES = {
    "ECOC": "ordinal_core.estimators.multiclass",
    "ChainSVM": "ordinal_core.estimators.chain_svm",
    "MulticlassSVM": "ordinal_core.estimators.multiclass",
    "OrdinalEnsemble": "ordinal_core.estimators.relatives",
    "OrdinalSVM": "ordinal_core.estimators.ordinal_svm",
    "PRank": "ordinal_core.estimators.relatives",
    "ProportionalOdds": "ordinal_core.estimators.proportional_odds",
    "RankingSVM": "ordinal_core.estimators.ranking_svm",
    "SumOfMarginsSVM": "ordinal_core.estimators.relatives",
    "load_model": "ordinal_core.data.saved_model",
    "read_corpus": "ordinal_core.data.reading",
    "read_dataset": "ordinal_core.data.reading",
}


def __getattr__(name: str) -> Any:
    if name in _MODULES:
        return getattr(import_module(_MODULES[name]), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
