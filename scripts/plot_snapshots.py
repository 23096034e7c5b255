#!/usr/bin/env python3
"""Draws docs/images/snapshots.png: default forecasts from time 0 over fresh true samples.

Usage: plot_snapshots.py [PROGRAM]. Needs pandas and matplotlib.
"""

import io
import subprocess
import sys
import tempfile
from pathlib import Path

import matplotlib.pyplot as plt
import pandas as pd

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = sys.argv[1] if len(sys.argv) > 1 else ROOT / "build/native/driftline"
SYSTEMS = [("linear", 1, "0.1,0.5,5"), ("mixture", 4, "0.2,0.45,1"), ("vanderpol", 1, "0.1,0.3,0.5")]


def driftline(*words, given=None):
    run = subprocess.run([PROGRAM, *words], input=given, stdout=subprocess.PIPE, text=True, check=True)
    return run.stdout


figure, rows = plt.subplots(3, 3, figsize=(9, 8), layout="constrained")
for axes, (system, sigma, times) in zip(rows, SYSTEMS):
    test = driftline("simulate", system, "--count", "800", "--times", f"0,{times}", "--seed", "1")
    with tempfile.TemporaryDirectory() as folder:
        model = f"{folder}/model.safetensors"
        driftline("fit", "-", "--out", model, "--set", f"sigma={sigma}", given=driftline("simulate", system))
        forecast = driftline("forecast", model, "-", "--times", times, "--until", "0", given=test)
    for axis, time in zip(axes, times.split(",")):
        for label, text, colour in [("truth", test, "#0072b2"), ("forecast", forecast, "#e69f00")]:
            points = pd.read_csv(io.StringIO(text)).query(f"abs(time - {time}) < 1e-9")
            axis.scatter(points.x1, points.x2, s=5, color=colour, alpha=0.6, linewidths=0, label=label)
        axis.set(title=f"{system}, time {time}", xlabel="x1", ylabel="x2")
rows[0][0].legend(markerscale=3)
figure.savefig(ROOT / "docs/images/snapshots.png", dpi=80)
