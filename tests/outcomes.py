"""What a fit reports, as JSON. The browser runs this same file, where there is no SciPy."""

import json

import numpy as np

from ordinal_core.kernels import Kernel
from ordinal_core.ordinal.strategies import train


def outcomes(problems):
    found = []
    for X, y, strategy, C, weights, kernel in json.loads(problems):
        weights, kernel = weights and np.array(weights), kernel and Kernel(*kernel)
        fit = train(np.array(X, float), np.array(y), strategy, C, "auto", weights, kernel)
        found.append([fit.objective, fit.diagnosis and fit.diagnosis.verdict, fit.support.tolist()])
    return json.dumps(found)
