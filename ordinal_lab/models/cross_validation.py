"""The public function that measures held-out errors as the page Your data does."""

from typing import Any

from ordinal_core.data.dataset import Dataset
from ordinal_lab.models.evaluation import Plan, analyse
from ordinal_lab.models.findings import error_rows
from ordinal_lab.state.scene import Settings


def held_out_errors(
    data: Dataset,
    *,
    standardize: bool = True,
    balanced: bool = False,
    choose_C: bool = False,
    one_fold: bool = False,
    **model: Any,
) -> list[dict[str, str]]:
    """Cross-validate the SVM, proportional odds and the median rank, and return the page's table of their errors.

    `data` comes from `read_dataset`. `model` holds any of `strategy`, `C`, `kernel`, `gamma` and `degree`, as the flags
    of `ordinal-lab fit` do. With `one_fold`, only a fifth of the rows is tested.
    """
    settings = Settings(strategy="auto").updated(model)
    return error_rows(analyse(data, Plan(settings, standardize, balanced, choose_C, one_fold, intervals=False)))
