"""Python code that repeats the page's fit."""

from typing import Any

from ordinal_core.data.selection import Selection
from ordinal_core.data.table.options import ReadOptions
from ordinal_lab.models.evaluation import Plan

_SCALED = """scaler = StandardScaler().fit(data.features)
X = scaler.transform(data.features)"""
_IN_OWN_UNITS = """coef = svm.coef_ / scaler.scale_  # in the file's own units, as on the page
offset = coef @ scaler.mean_
scores, thresholds = svm.project(X) + offset, svm.thresholds_ + offset"""
_CODE = """# To install ordinal_core, run "pip install ." in Ordinal Lab's folder.
{imports}from ordinal_core import OrdinalSVM, read_dataset
from ordinal_lab import held_out_errors

data = read_dataset(
    {file_name!r},
{reading})
{features}
y = [data.rank_names[rank] for rank in data.ranks]
svm = OrdinalSVM({model}, ranks=data.rank_names)
svm.fit(X, y, sample_weight=data.weights)

{scores}
predicted = svm.predict(X)
print(svm.objective_, thresholds, scores[:5], predicted[:5])

for row in held_out_errors(data, {testing}):
    print(row)"""


def _without_empty(values: dict[str, Any]) -> dict[str, Any]:
    """Drop the arguments that are not set, and turn tuples into lists. A header of 0 counts as set."""
    arguments = {}
    for name, value in values.items():
        if value or (name == "header" and value == 0):
            arguments[name] = list(value) if isinstance(value, tuple) else value
    return arguments


def _arguments(values: dict[str, Any]) -> str:
    return ", ".join(f"{name}={value!r}" for name, value in values.items())


def _testing(plan: Plan) -> dict[str, Any]:
    """Return the arguments with which `held_out_errors` follows the plan."""
    settings = plan.settings
    arguments: dict[str, Any] = {"strategy": settings.strategy}
    arguments |= {"choose_C": True} if plan.choose_C else {"C": settings.C}
    if settings.kernel != "linear":
        arguments |= {"kernel": settings.kernel, "gamma": settings.gamma, "degree": settings.degree}
    if not plan.standardize:
        arguments["standardize"] = False
    return arguments | _without_empty({"balanced": plan.balanced, "one_fold": plan.held_out})


def snippet(file_name: str, options: ReadOptions, selection: Selection, plan: Plan, C: float) -> str:
    """Write a script that reads the table, fits the page's model and prints its held-out errors.

    Every name from the user's file goes through `repr`, so it can only ever be a string.
    """
    columns = {}
    for column in selection.columns:
        if choices := _without_empty(vars(column) | {"name": None}):
            columns[column.name] = choices
    reading = _without_empty(vars(selection) | {"columns": columns} | vars(options))
    reading |= {"weight": selection.weight or "", "fill": bool(selection.fill)}  # their defaults depend on the file
    settings = plan.settings
    model: dict[str, Any] = {"strategy": settings.strategy, "C": C}
    if plan.balanced:
        model["class_weight"] = "balanced"
    if settings.kernel != "linear":
        model |= {"kernel": settings.kernel, "gamma": settings.gamma or "scale"}
    if settings.kernel == "poly":
        model |= {"degree": settings.degree, "coef0": 1.0}
    is_rescaled = plan.standardize and settings.kernel == "linear"
    return _CODE.format(
        imports="from sklearn.preprocessing import StandardScaler\n\n" if plan.standardize else "",
        file_name=file_name,
        reading="".join(f"    {name}={value!r},\n" for name, value in reading.items()),
        features=_SCALED if plan.standardize else "X = data.features",
        model=_arguments(model),
        testing=_arguments(_testing(plan)),
        scores=_IN_OWN_UNITS if is_rescaled else "scores, thresholds = svm.project(X), svm.thresholds_",
    )
