"""Write and read a model as plain, versioned JSON. docs/formats.md describes the format."""

import json
from dataclasses import asdict, dataclass, replace
from typing import Annotated, Any, Literal

import numpy as np
from msgspec import Meta

from ordinal_core import limits
from ordinal_core.arrays import Floats
from ordinal_core.data import documents
from ordinal_core.data.dataset import Scaling
from ordinal_core.data.description import MAX_LEVELS, Description, check_width
from ordinal_core.data.documents import Name, Number
from ordinal_core.kernels import Kernel
from ordinal_core.ordinal.proportional_odds import Calibration
from ordinal_core.ordinal.rule import KernelRule, Rule
from ordinal_core.polynomial import MAX_MONOMIALS, Polynomial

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
class _Polynomial:
    centre: list[Number]
    scale: list[Number]
    exponents: list[list[Number]]
    coefficients: list[Number]
    constant: Number


@dataclass
class _Rule:
    """A linear rule has a `direction` and a `centre`. One with a `kernel` has `support` and `coefficients`."""

    thresholds: list[Number]
    direction: list[Number] | None = None
    centre: list[Number] | None = None
    kernel: _Kernel | None = None
    support: list[list[Number]] | None = None
    coefficients: list[Number] | None = None
    polynomial: _Polynomial | None = None


@dataclass
class _Scaling:
    centre: list[Number]
    scale: list[Number]


@dataclass
class _Calibration:
    slope: Number
    thresholds: list[Number]


@dataclass
class _Document:
    label: Name
    ranks: Annotated[tuple[Name, ...], Meta(min_length=2, max_length=limits.RANKS)]
    columns: Annotated[tuple[Description, ...], Meta(max_length=limits.TABLE_COLUMNS)]
    scaling: _Scaling
    rule: _Rule
    training: dict[str, Any]
    calibration: _Calibration | None = None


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
        saved = documents.convert(document, _Document)
        features = [each for each in saved.columns if each.role == "feature"]
        documents.require(features and all(map(_is_valid, features)), "features, each with the levels of its kind")
        _check_names(saved, features)
        check_width(features, 1)
        width = sum(len(each.feature_names) for each in features)
        n_thresholds = len(saved.ranks) - 1
        scaling = _decode_scaling(saved.scaling, width)
        columns = _with_spans(features, scaling) if document["version"] == 1 else saved.columns
        rule = _decode_rule(saved.rule, width, n_thresholds)
        calibration = _decode_calibration(saved.calibration, n_thresholds) if saved.calibration else None
        return ModelContents(saved.label, saved.ranks, columns, scaling, rule, saved.training, calibration)


def _is_valid(feature: Description) -> bool:
    """Check that a feature has levels only if its kind needs them, and that its numbers are finite."""
    has_levels = 0 < len(feature.levels) <= MAX_LEVELS
    needs_levels = feature.kind in ("text", "ordered")
    is_coded = feature.kind == "number" and feature.reading == "coded"
    numbers = [*(feature.span or ()), feature.fill or 0]
    return (is_coded or has_levels == needs_levels) and all(abs(number) <= limits.MAGNITUDE for number in numbers)


def _check_names(saved: _Document, features: list[Description]) -> None:
    """Refuse names that are repeated or cannot be shown."""
    texts = [saved.label, *saved.ranks]
    for column in saved.columns:
        texts += [column.name, column.unit or "", *column.levels, *column.missing]
    documents.check_text(*texts)
    for names in (saved.ranks, [each.name for each in saved.columns], *(each.levels for each in features)):
        documents.require(len(set(names)) == len(names), "different names for its ranks, columns and levels")


def _with_spans(features: list[Description], scaling: Scaling) -> tuple[Description, ...]:
    """Estimate each feature's training range from its scaling, for a file of version 1."""
    starts = np.cumsum([0, *(len(each.feature_names) for each in features)])[:-1]
    spans = scaling.centre[starts, None] + np.outer(scaling.scale[starts], [-_SPAN_IN_DEVIATIONS, _SPAN_IN_DEVIATIONS])
    return tuple(
        each if scaling.is_identity or each.kind == "text" else replace(each, span=(low, high))
        for each, (low, high) in zip(features, spans.tolist(), strict=True)
    )


def _decode_scaling(saved: _Scaling, width: int) -> Scaling:
    centre = documents.as_array(saved.centre, "centre", (width,))
    scale = documents.as_array(saved.scale, "scale", (width,))
    documents.require((scale > 1 / limits.MAGNITUDE).all(), "a scale above 0")
    return Scaling(centre, scale)


def _decode_rule(saved: _Rule, width: int, n_thresholds: int) -> Rule:
    thresholds = documents.as_array(saved.thresholds, "thresholds", (n_thresholds,))
    if saved.kernel is None:
        direction = documents.as_array(saved.direction or [], "direction", (width,))
        centre = documents.as_array(saved.centre or [], "centre", (width,))
        return Rule(direction, centre, thresholds)
    # Empty lists are valid, as the rule a = 0, but absent ones are not.
    if saved.coefficients is None or saved.support is None:
        raise documents.damaged("support objects and coefficients for its kernel")
    kernel = Kernel(**vars(saved.kernel))
    support = documents.as_array(saved.support, "support", (len(saved.coefficients), width))
    polynomial = _decode_polynomial(saved.polynomial, width, kernel.degree) if saved.polynomial else None
    return KernelRule(np.array(saved.coefficients), support, thresholds, kernel, polynomial)


def _decode_polynomial(saved: _Polynomial, width: int, degree: int) -> Polynomial:
    count = len(saved.coefficients)
    centre = documents.as_array(saved.centre, "centre", (width,))
    scale = documents.as_array(saved.scale, "scale", (width,))
    exponents = documents.as_array(saved.exponents, "exponents", (count, width))
    is_valid = count <= MAX_MONOMIALS and (scale > 0).all() and np.isin(exponents, range(degree + 1)).all()
    documents.require(is_valid, "a polynomial of its kernel's degree")
    return Polynomial(centre, scale, exponents.astype(np.intp), np.array(saved.coefficients), saved.constant)


def _decode_calibration(saved: _Calibration, n_thresholds: int) -> Calibration:
    thresholds = documents.as_array(saved.thresholds, "calibration", (n_thresholds,))
    documents.require((np.diff(thresholds) > 0).all(), "a calibration whose thresholds rise")
    return Calibration(saved.slope, thresholds)
