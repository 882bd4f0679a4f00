"""A model as plain, versioned JSON. docs/formats.md describes the format."""

import json
from dataclasses import asdict, dataclass, replace
from typing import Annotated, Any, Literal

import numpy as np
from msgspec import Meta, convert

from ordinal_core import limits
from ordinal_core.arrays import Floats
from ordinal_core.data import documents
from ordinal_core.data.dataset import Scaling
from ordinal_core.data.description import MOST_LEVELS, Description, check_width
from ordinal_core.data.documents import Name, Number
from ordinal_core.kernels import Kernel
from ordinal_core.ordinal.proportional_odds import Calibration
from ordinal_core.ordinal.rule import KernelRule, Rule
from ordinal_core.polynomial import MOST_MONOMIALS, Polynomial

KIND = "ordinal-lab model"
VERSION = 2
# Format 1 has no spans. With this one, a value counts as far beyond five standard deviations.
_SPAN_IN_DEVIATIONS = 2.5


@dataclass
class _Kernel:
    name: Literal["rbf", "poly"]
    gamma: Annotated[float, Meta(gt=0, le=limits.MAGNITUDE)]
    degree: Annotated[int, Meta(gt=0, le=100)]
    coef0: Number


@dataclass
class _Document:
    label: Name
    ranks: Annotated[tuple[Name, ...], Meta(min_length=2, max_length=limits.RANKS)]
    columns: Annotated[tuple[Description, ...], Meta(max_length=limits.TABLE_COLUMNS)]
    scaling: dict[str, Any]
    rule: dict[str, Any]
    training: dict[str, Any]
    calibration: dict[str, Any] | None = None


@dataclass(frozen=True, eq=False)
class ModelContents:
    """Everything that a model file stores. `training` only records how the model was made."""

    label: str
    ranks: tuple[str, ...]
    descriptions: tuple[Description, ...]
    scaling: Scaling
    rule: Rule
    training: dict[str, Any]
    calibration: Calibration | None = None

    @property
    def encoders(self) -> tuple[Description, ...]:
        """The descriptions of the columns that become features."""
        return tuple(each for each in self.descriptions if each.role == "feature")

    @property
    def feature_names(self) -> list[str]:
        return [name for encoder in self.encoders for name in encoder.feature_names]

    @property
    def coef_(self) -> Floats:
        """The weight of each of `feature_names`, in the file's own units."""
        return self.scaling.in_own_units(self.rule).direction

    @property
    def thresholds_(self) -> Floats:
        return self.rule.thresholds + self.scaling.offset(self.rule)


def encode(model: ModelContents) -> bytes:
    """Write the model as JSON, in the current version of the format."""
    document = {
        "format": KIND,
        "version": VERSION,
        "label": model.label,
        "ranks": model.ranks,
        "columns": [asdict(each) for each in model.descriptions],
        "scaling": vars(model.scaling),
        "rule": _encode_rule(model.rule),
        "calibration": vars(model.calibration) if model.calibration else None,
        "features": model.feature_names,
        "coef": None if isinstance(model.rule, KernelRule) else model.coef_,
        "thresholds": model.thresholds_,
        "training": model.training,
    }
    return json.dumps(document, ensure_ascii=False, indent=1, default=np.ndarray.tolist).encode()


def _encode_rule(rule: Rule) -> dict[str, Any]:
    if not isinstance(rule, KernelRule):
        return {"direction": rule.direction, "centre": rule.centre, "thresholds": rule.thresholds}
    part: dict[str, Any] = {"kernel": vars(rule.kernel), "coefficients": rule.direction, "support": rule.centre}
    if rule.polynomial:
        part["polynomial"] = vars(rule.polynomial)
    part["thresholds"] = rule.thresholds
    return part


def decode(content: bytes) -> ModelContents:
    """Read a model file of any released version. Raise InputError if it is damaged."""
    with documents.reading(content, KIND, VERSION) as document:
        saved = convert(document, _Document)
        features, n_thresholds = [each for each in saved.columns if each.role == "feature"], len(saved.ranks) - 1
        documents.require(features and all(map(_is_sound, features)), "features, each with the levels of its kind")
        texts = [text for each in saved.columns for text in (each.name, each.unit or "", *each.levels, *each.missing)]
        "".join([saved.label, *saved.ranks, *texts]).encode()  # JSON can spell half a character
        for names in (saved.ranks, [each.name for each in saved.columns], *(each.levels for each in features)):
            documents.require(len(set(names)) == len(names), "different names for its ranks, columns and levels")
        check_width(features, 1)
        width = sum(len(each.feature_names) for each in features)
        scaling = Scaling(*(documents.numbers(saved.scaling[key], key, (width,)) for key in ("centre", "scale")))
        documents.require((scaling.scale > 1 / limits.MAGNITUDE).all(), "a scale above 0")
        columns = _with_spans(features, scaling) if document["version"] == 1 else saved.columns
        rule, calibration = _rule(saved.rule, width, n_thresholds), _calibration(saved.calibration, n_thresholds)
        return ModelContents(saved.label, saved.ranks, columns, scaling, rule, saved.training, calibration)


def _is_sound(feature: Description) -> bool:
    numbers = [*(feature.span or ()), feature.fill or 0]
    has_levels = 0 < len(feature.levels) <= MOST_LEVELS
    fits_kind = has_levels == (feature.kind in ("text", "ordered")) or (feature.kind, feature.reading) == (
        "number",
        "coded",
    )
    return fits_kind and all(abs(x) <= limits.MAGNITUDE for x in numbers)


def _with_spans(features: list[Description], scaling: Scaling) -> tuple[Description, ...]:
    starts = np.cumsum([0, *(len(each.feature_names) for each in features)])[:-1]
    spans = scaling.centre[starts, None] + np.outer(scaling.scale[starts], [-_SPAN_IN_DEVIATIONS, _SPAN_IN_DEVIATIONS])
    return tuple(
        each if scaling.is_identity or each.kind == "text" else replace(each, span=(low, high))
        for each, (low, high) in zip(features, spans.tolist(), strict=True)
    )


def _rule(part: dict[str, Any], width: int, n_thresholds: int) -> Rule:
    thresholds = documents.numbers(part["thresholds"], "thresholds", (n_thresholds,))
    if "kernel" not in part:
        direction, centre = (documents.numbers(part[key], key, (width,)) for key in ("direction", "centre"))
        return Rule(direction, centre, thresholds)
    kernel, count = Kernel(**vars(convert(part["kernel"], _Kernel))), len(part["coefficients"])
    support = documents.numbers(part["support"] or np.zeros((0, width)), "support", (count, width))
    coefficients = documents.numbers(part["coefficients"], "coefficients", (count,))
    polynomial = _polynomial(part["polynomial"], width, kernel.degree) if "polynomial" in part else None
    return KernelRule(coefficients, support, thresholds, kernel, polynomial)


def _polynomial(part: dict[str, Any], width: int, degree: int) -> Polynomial:
    centre, scale = (documents.numbers(part[key], key, (width,)) for key in ("centre", "scale"))
    count = len(part["coefficients"])
    coefficients = documents.numbers(part["coefficients"], "coefficients", (count,))
    exponents = documents.numbers(part["exponents"] or np.zeros((0, width)), "exponents", (count, width))
    is_sound = count <= MOST_MONOMIALS and (scale > 0).all() and np.isin(exponents, range(degree + 1)).all()
    documents.require(is_sound, "a polynomial of its kernel's degree")
    return Polynomial(centre, scale, exponents.astype(np.intp), coefficients, convert(part["constant"], Number))


def _calibration(part: dict[str, Any] | None, n_thresholds: int) -> Calibration | None:
    if part is None:
        return None
    thresholds = documents.numbers(part["thresholds"], "calibration", (n_thresholds,))
    documents.require((np.diff(thresholds) > 0).all(), "a calibration whose thresholds rise")
    return Calibration(convert(part["slope"], Number), thresholds)
