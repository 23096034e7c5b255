"""Times the Python package as interface_speed.cpp times C++, and prints milliseconds as JSON.

Usage: python_speed.py TABLE TIMES UNTIL OPTIONS
"""

import json
import statistics
import sys
import time
import warnings

import driftline
import pandas as pd

file, times, until, options = sys.argv[1:]
warnings.simplefilter("ignore", driftline.DriftlineWarning)
figures = {}


def timed(job, work):
    runs = []
    while len(runs) < 3 or sum(runs) < 100:
        began = time.perf_counter()
        result = work()
        runs.append(1e3 * (time.perf_counter() - began))
    figures[job] = statistics.median(runs)
    return result


timed("read", lambda: driftline.read(file))
frame = pd.read_csv(file)
model = timed("fit", lambda: driftline.fit(frame, progress=False, **json.loads(options)))
timed("forecast", lambda: model.forecast(frame, times=times, until=float(until)))
timed("evaluate", lambda: model.evaluate(frame))
saved = timed("save", model.save)
timed("load", lambda: driftline.load(saved))
print(json.dumps(figures))
