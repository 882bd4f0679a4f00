"""Python code that repeats the page's fit."""

from ordinal_core.data.selection import Selection
from ordinal_core.data.table.options import ReadOptions
from ordinal_lab.engine.evaluation import Plan


def snippet(file_name: str, options: ReadOptions, selection: Selection, plan: Plan, C: float) -> str:
    """Every name from the user's file goes through `repr`, so it can only ever be a string."""
    reading = {name: value for name, value in (vars(selection) | vars(options)).items() if value is not None}
    lines = [f"    {name}={list(value) if isinstance(value, tuple) else value!r}," for name, value in reading.items()]
    model = {"strategy": plan.settings.strategy, "C": C} | ({"class_weight": "balanced"} if plan.balanced else {})
    if plan.settings.kernel != "linear":
        model |= {"kernel": plan.settings.kernel, "gamma": plan.settings.gamma or "scale"}
        model |= {"degree": plan.settings.degree, "coef0": 1.0} if plan.settings.kernel == "poly" else {}
    return "\n".join(
        [
            "from sklearn.pipeline import make_pipeline",
            *["from sklearn.preprocessing import StandardScaler"] * plan.standardize,
            "",
            "from ordinal_core import OrdinalSVM, read_dataset",
            "",
            f"data = read_dataset(\n    {file_name!r},",
            *lines,
            ")",
            f"svm = OrdinalSVM({', '.join(f'{name}={value!r}' for name, value in model.items())})",
            f"model = make_pipeline({'StandardScaler(), ' * plan.standardize}svm)",
            "model.fit(data.features, data.ranks, ordinalsvm__sample_weight=data.weights)",
            "print(svm.objective_)",
        ]
    )
