"""A model file is read back exactly, and a refusal names the damaged part."""

import json

import numpy as np
import pytest

from ordinal_core.data.dataset import Scaling
from ordinal_core.data.description import Description
from ordinal_core.data.saved_model import SavedModel
from ordinal_core.errors import InputError
from ordinal_core.kernels import Kernel
from ordinal_core.ordinal.rule import KernelRule, Rule

LINEAR = Rule(np.ones(1), np.zeros(1), np.zeros(1))
RBF = KernelRule(np.ones(2), np.array([[0.0], [1.0]]), np.zeros(1), Kernel("rbf", 1.0))
NO_SUPPORT = KernelRule(np.zeros(0), np.zeros((0, 1)), np.zeros(1), Kernel("rbf", 1.0))


def model_bytes(rule):
    return SavedModel("y", ("low", "high"), (Description("x"),), Scaling.none(1), rule, {}).to_bytes()


@pytest.mark.parametrize("rule", [LINEAR, RBF, NO_SUPPORT])
def test_a_model_is_read_back_exactly(rule):
    model = SavedModel.from_bytes(model_bytes(rule))
    assert model.to_bytes() == model_bytes(rule)
    assert model.rule.centre.shape == rule.centre.shape


@pytest.mark.parametrize(
    ("rule", "key", "value", "named"),
    [
        (LINEAR, "thresholds", [float("nan")], "rule.thresholds"),
        (LINEAR, "thresholds", [1e200], "rule.thresholds"),
        (LINEAR, "direction", ["1"], "rule.direction"),
        (LINEAR, "direction", [1, 2], "count of numbers in direction"),
        (LINEAR, "centre", None, "count of numbers in centre"),
        (RBF, "support", [], "count of numbers in support"),
        (RBF, "support", [[0], [1, 2]], "damaged"),
        (NO_SUPPORT, "coefficients", None, "coefficients"),
    ],
)
def test_a_damaged_rule_is_refused(rule, key, value, named):
    document = json.loads(model_bytes(rule))
    document["rule"][key] = value
    with pytest.raises(InputError, match=named):
        SavedModel.from_bytes(json.dumps(document).encode())
