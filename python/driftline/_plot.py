"""Draws data beside a model's forecast of them."""

from __future__ import annotations

import math
import warnings
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter
from matplotlib.figure import Figure

from ._errors import DriftlineError, DriftlineWarning
from ._options import ForecastOptions, TableOptions
from ._reading import format_time, tidy
from ._reports import Reading

if TYPE_CHECKING:
    from ._data import Data
    from ._model import Model

_MOST_PATHS = 6
_MOST_COORDINATES = 4
_MOST_SNAPSHOTS = 12
_COLUMNS = 3
_SEEN = "0.35"
_FORECAST = "tab:blue"


def _panels(count: int, columns: int) -> tuple[Figure, list[Axes]]:
    rows = math.ceil(count / columns)
    size = (max(4 * columns, 7), max(2.8 * rows, 3.5))
    figure = plt.figure(figsize=size, layout="constrained")
    return figure, [figure.add_subplot(rows, columns, i + 1) for i in range(count)]


def _label(axes: Axes, title: str, x: str, y: str) -> None:
    # Users' text is not mathematics, even between dollar signs.
    axes.set_title(title, parse_math=False)
    axes.set_xlabel(x, parse_math=False)
    axes.set_ylabel(y, parse_math=False)


def _on_axis(times: pd.Series[float], reading: Reading) -> Any:
    return pd.to_datetime(times + reading["time_offset"], unit="s") if reading["dates"] else times


def _plot_paths(
    seen: pd.DataFrame, ahead: pd.DataFrame, reading: Reading, ids: Iterable[object] | None
) -> Figure:
    name = reading["id"]
    paths: list[object] = [None]
    if name in seen:
        paths = list(seen[name].unique()[:_MOST_PATHS] if ids is None else ids)
    coordinates = reading["coordinates"][:_MOST_COORDINATES]
    columns = len(coordinates) if len(coordinates) > 1 else min(len(paths), _COLUMNS)
    figure, panels = _panels(len(paths) * len(coordinates), columns if len(paths) > 1 else 1)
    for place, path in enumerate(paths):
        past, future = (
            rows if path is None else rows[rows[name].astype(str) == str(path)]
            for rows in (seen, ahead)
        )
        if past.empty:
            plt.close(figure)
            raise DriftlineError("bad_option", f'`ids` names "{path}", which is not in the table')
        then, later = _on_axis(past["time"], reading), _on_axis(future["time"], reading)
        for axes, y in zip(panels[place * len(coordinates) :], coordinates, strict=False):
            lower, upper = future[f"{y}_lower"], future[f"{y}_upper"]
            axes.plot(then, past[y], ".", color=_SEEN, label="Observed")
            if len(future) == 1:
                axes.vlines(later, lower, upper, color=_FORECAST, label="Band")
            else:
                axes.fill_between(
                    later, lower, upper, color=_FORECAST, alpha=0.2, lw=0, label="Band"
                )
            axes.plot(
                later,
                future[y],
                "o" if len(future) == 1 else "-",
                color=_FORECAST,
                label="Forecast",
            )
            _label(axes, "" if path is None else f"{name} {path}", reading["time"], y)
            if reading["dates"]:
                axes.xaxis.set_major_formatter(ConciseDateFormatter(AutoDateLocator()))
    panels[0].legend()
    return figure


def _plot_snapshots(seen: pd.DataFrame, ahead: pd.DataFrame, reading: Reading) -> Figure:
    times = ahead["time"].unique()[:_MOST_SNAPSHOTS]
    x, *others = reading["coordinates"]
    figure, panels = _panels(len(times), min(len(times), _COLUMNS))
    for axes, time in zip(panels, times, strict=True):
        bins = np.histogram_bin_edges(pd.concat([seen[x], ahead[x]]).dropna(), 40).tolist()
        for rows, colour, label in ((seen, _SEEN, "Observed"), (ahead, _FORECAST, "Forecast")):
            points = rows[rows["time"] == time]
            if points.empty:
                continue
            if others:
                axes.scatter(points[x], points[others[0]], 4, colour, alpha=0.4, lw=0, label=label)
            else:
                axes.hist(points[x], bins, density=True, color=colour, alpha=0.5, label=label)
        title = f"{reading['time']} {format_time(time, reading)}"
        _label(axes, title, x, others[0] if others else "density")
        if axes is not panels[0]:
            axes.sharex(panels[0])
            axes.sharey(panels[0])
    panels[0].autoscale()
    panels[0].legend(markerscale=3)
    return figure


def plot(
    model: Model, data: Data, ids: Iterable[object] | None, options: ForecastOptions
) -> Figure:
    reading = model.info()["reading"]
    layout: Any = {
        key: value for key, value in options.items() if key in TableOptions.__annotations__
    }
    with warnings.catch_warnings(action="ignore", category=DriftlineWarning):
        seen = model.tidy(data, **layout)
    if reading["kind"] == "snapshots" and "times" not in options:
        times = seen["time"].unique()
        options = {"times": times[1:] if len(times) > 1 else times, "until": times[0], **options}
    forecast = model.forecast(data, **options)

    # Tidying gives the forecast's times as numbers too, however the table spells them.
    ends = ("", "_lower", "_upper") if reading["kind"] == "paths" else ("",)
    columns = [name + end for name in reading["coordinates"][:_MOST_COORDINATES] for end in ends]
    name = reading["id"] if reading["id"] in forecast else ""
    with warnings.catch_warnings(action="ignore", category=DriftlineWarning):
        ahead = tidy(
            forecast,
            id=name,
            time=reading["time"],
            columns=columns,
            covariates=[],
            kind=reading["kind"],
        )
    if reading["kind"] == "paths":
        return _plot_paths(seen, ahead, reading, ids)
    return _plot_snapshots(seen, ahead, reading)
