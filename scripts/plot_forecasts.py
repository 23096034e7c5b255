#!/usr/bin/env python3
"""Draws the forecasts against the truth in docs/images, with build/native/driftline.

Usage: plot_forecasts.py paths|snapshots. Needs pandas and matplotlib.
"""

import io
import subprocess
import sys
import tempfile
from pathlib import Path

import matplotlib.pyplot as plt
import pandas as pd

ROOT = Path(__file__).resolve().parent.parent
BLUE, ORANGE, PINK = "#0072b2", "#e69f00", "#cc79a7"


def driftline(words, given=None):
    command = [ROOT / "build/native/driftline", *words.split()]
    return subprocess.run(
        command, input=given, stdout=subprocess.PIPE, text=True, check=True
    ).stdout


def table(text):
    return pd.read_csv(io.StringIO(text))


def forecast_from_start(train, options, test, times):
    with tempfile.TemporaryDirectory() as folder:
        settings = "".join(f" --set {option}" for option in options.split())
        driftline(f"fit - --out {folder}/model{settings}", train)
        return table(driftline(f"forecast {folder}/model - --times {times} --until 0", test))


def paths():
    figure, axes = plt.subplots(1, 3, figsize=(12, 3.6), layout="constrained")
    for system, observe, preset, times, panels in [
        (
            "pendulum",
            0.1,
            "paper-pendulum",
            "0:2.5:0.025",
            [(axes[0], "angle2"), (axes[1], "momentum1")],
        ),
        ("gbm", 0.4, "paper-gbm", "0:1:0.01", [(axes[2], "x")]),
    ]:
        train = driftline(f"simulate {system} --count 20000 --observe {observe} --seed 1")
        test = driftline(f"simulate {system} --count 1 --seed 2")
        published = f"preset={preset} latent=64 width=64 epochs=20"
        lines = [
            (label, forecast_from_start(train, options, test, times), {"color": colour})
            for label, options, colour in [
                ("N", f"{published} variant=N", PINK),
                ("N-OF-IIS", published, ORANGE),
                ("default", "effort=quick", BLUE),
            ]
        ]
        truth = table(driftline(f"truth {system} - --times {times} --until 0", test))
        for axis, column in panels:
            for label, rows, style in [
                *lines,
                ("truth", truth, {"color": "black", "linestyle": "--"}),
            ]:
                axis.plot(rows.time, rows[column], label=label, **style)
            axis.set(title=system, xlabel="time", ylabel=column)
    axes[2].legend()
    return figure


def snapshots():
    figure, rows = plt.subplots(3, 3, figsize=(9, 8), layout="constrained")
    systems = [
        ("linear", 1, "0.1,0.5,5"),
        ("mixture", 4, "0.2,0.45,1"),
        ("vanderpol", 1, "0.1,0.3,0.5"),
    ]
    for axes, (system, sigma, times) in zip(rows, systems):
        test = driftline(f"simulate {system} --count 800 --times 0,{times} --seed 1")
        forecast = forecast_from_start(
            driftline(f"simulate {system}"), f"sigma={sigma}", test, times
        )
        for axis, time in zip(axes, times.split(",")):
            for label, cloud, colour in [
                ("truth", table(test), BLUE),
                ("forecast", forecast, ORANGE),
            ]:
                points = cloud.query(f"abs(time - {time}) < 1e-9")
                axis.scatter(
                    points.x1, points.x2, s=5, color=colour, alpha=0.6, linewidths=0, label=label
                )
            axis.set(title=f"{system}, time {time}", xlabel="x1", ylabel="x2")
    rows[0][0].legend(markerscale=3)
    return figure


name = sys.argv[1]
{"paths": paths, "snapshots": snapshots}[name]().savefig(ROOT / f"docs/images/{name}.png", dpi=80)
