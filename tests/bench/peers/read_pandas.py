#!/usr/bin/env python3
"""Speed peer: pandas reading a table. Prints the median milliseconds."""

import statistics
import sys
import timeit

import pandas

times = timeit.repeat(lambda: pandas.read_csv(sys.argv[1]), number=1, repeat=5)
print(f"{1e3 * statistics.median(times):.1f}")
