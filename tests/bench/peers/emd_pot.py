#!/usr/bin/env python3
"""Speed peer: POT's exact W1, costs included, between the first two snapshots of a table.

Prints the median milliseconds.
"""

import sys
import timeit

import numpy as np
import ot

table = np.loadtxt(sys.argv[1], delimiter=",", skiprows=1)
a, b = (table[table[:, 0] == t, 1:] for t in np.unique(table[:, 0])[:2])
times = timeit.repeat(
    lambda: ot.emd2([], [], ot.dist(a, b, "euclidean"), numItermax=10**8), number=1, repeat=5
)
print(f"{1e3 * np.median(times):.1f}")
