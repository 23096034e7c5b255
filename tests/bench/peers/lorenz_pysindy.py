#!/usr/bin/env python3
"""Accuracy peer: PySINDy's coefficients for Lorenz's system, on tables of id,time,x,y,z.

It gets the same cubic library, and then the derivative and the threshold that come closest to the
true coefficients, which no user could choose. `equation_accuracy data=FOLDER` writes the tables.
Run it with the Python of `sh scripts/environment.sh sindy`.
"""

import sys
import warnings

import numpy as np
import pysindy

TRUTH = [{"x": -10, "y": 10}, {"x": 28, "y": -1, "x z": -1}, {"z": -8 / 3, "x y": 1}]
THRESHOLDS = np.geomspace(0.005, 2, 14)
DERIVATIVES = {
    "differences of order 2": pysindy.FiniteDifference(order=2),
    "differences of order 4": pysindy.FiniteDifference(order=4),
    "smoothed differences": pysindy.SmoothedFiniteDifference(
        order=4, smoother_kws={"window_length": 5, "polyorder": 3}
    ),
}
FEWEST_ROWS = 6  # The widest stencil needs these.


def best_fit(file: str) -> tuple[float, int, str, float]:
    """Returns the least relative error in percent, with its terms, derivative and threshold."""
    table = np.loadtxt(file, delimiter=",", skiprows=1)
    paths = np.split(table, np.flatnonzero(np.diff(table[:, 0])) + 1)
    paths = [path for path in paths if len(path) >= FEWEST_ROWS]
    states = np.vstack(paths)[:, 2:]
    library = pysindy.PolynomialLibrary(degree=3).fit(states)
    names = library.get_feature_names(["x", "y", "z"])
    truth = np.array([[terms.get(name, 0) for name in names] for terms in TRUTH])
    features = np.asarray(library.transform(states))
    fits = []
    for name, derivative in DERIVATIVES.items():
        rates = np.vstack([derivative(path[:, 2:], path[:, 1]) for path in paths])
        for threshold in THRESHOLDS:
            found = pysindy.STLSQ(threshold=threshold).fit(features, rates).coef_
            error = 100 * np.linalg.norm(found - truth) / np.linalg.norm(truth)
            fits.append((error, np.count_nonzero(found), name, threshold))
    return min(fits)


warnings.simplefilter("ignore")  # High thresholds warn that they leave no term.
for file in sys.argv[1:]:
    error, terms, name, threshold = best_fit(file)
    print(f"{file} | coefficient error, % {error:.3g} | terms {terms} | {name} | {threshold:.2g}")
