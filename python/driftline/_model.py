"""A trained model, and the tracker of one path."""

from __future__ import annotations

import os
import uuid
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

import pandas as pd

from . import _core
from ._data import Source, to_frame
from ._options import (
    EvaluateOptions,
    FateOptions,
    ForecastOptions,
    TableOptions,
    Time,
    Times,
    plain,
    to_json,
)
from ._reports import Evaluation, ModelInfo, Summary, parse_report

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from ._data import Data


class Tracker:
    """Follows one path, an observation at a time, at a cost that does not grow with its history."""

    def __init__(self, core: _core.Tracker) -> None:
        self._core = core

    def observe(self, time: Time, values: Mapping[str, float | None] | pd.Series[float]) -> None:
        """Takes coordinates, covariates and events by name. Times must increase."""
        when = plain(time, is_time=True)
        cells = {str(name): cell for name, cell in values.items() if pd.notna(cell)}
        self._core.observe(when if isinstance(when, int | float) else str(when), cells)

    def forecast(
        self, times: Times, *, level: float | None = None, quantiles: Iterable[float] | None = None
    ) -> pd.DataFrame:
        """Forecasts from the observations so far, at times from the last of them on."""
        request = to_json({"times": times, "level": level, "quantiles": quantiles})
        return to_frame(self._core.forecast(request))


class Model:
    """A trained model. It never changes, so threads may share it, and it can be pickled."""

    def __init__(self, core: _core.Model, summary: Summary | None = None) -> None:
        self._core = core
        self.summary = summary
        """After a finished training, this has its stopping reason and its held-out scores."""

    def forecast(self, data: Data, **options: Unpack[ForecastOptions]) -> pd.DataFrame:
        """Forecasts each path with a band, or moves a snapshot's points to each of `times`.

        `until` hides the measurements after it. With no times, each path goes on from its end.
        """
        return self._answer(self._core.forecast, data, options)

    def sample(self, data: Data, **options: Unpack[ForecastOptions]) -> pd.DataFrame:
        """Draws whole futures of each path, or a path from each member of a snapshot."""
        return self._answer(self._core.sample, data, options)

    def fill(self, data: Data, **options: Unpack[ForecastOptions]) -> pd.DataFrame:
        """Estimates paths from earlier and later measurements. With no times, it fills the gaps."""
        return self._answer(self._core.fill, data, options)

    def fates(self, data: Data, **options: Unpack[FateOptions]) -> pd.DataFrame:
        """Gives each member's chance of having each `label` later, or of descending from it."""
        return self._answer(self._core.fates, data, options)

    def tidy(self, data: Data, **options: Unpack[TableOptions]) -> pd.DataFrame:
        """Gives the rows as this model sees them."""
        return self._answer(self._core.tidy, data, options)

    def evaluate(self, data: Data, **options: Unpack[EvaluateOptions]) -> Evaluation:
        """Scores forecasts of the data, beside baselines."""
        source = self._source(data, options)
        return source.evaluation(self._core.evaluate(source.wire, source.options))

    def drift(self, points: Data) -> pd.DataFrame:
        """Gives an SDE's drift at each row, which has the coordinates and any conditions."""
        return self._at_points(self._core.drift, points)

    def noise(self, points: Data) -> pd.DataFrame:
        """Gives an SDE's noise at each row, laid out as the drift is."""
        return self._at_points(self._core.noise, points)

    def growth(self, points: Data) -> pd.DataFrame:
        """Gives the rate at which a member of a population multiplies, at each row."""
        return self._at_points(self._core.growth, points)

    def track(self) -> Tracker:
        """Starts to follow one path."""
        return Tracker(self._core.track())

    def info(self) -> ModelInfo:
        """Says what kind of model this is, and what its fit found."""
        info: ModelInfo = parse_report(self._core.info())
        return info

    def plot(
        self, data: Data, *, ids: Iterable[object] | None = None, **options: Unpack[ForecastOptions]
    ) -> Figure:
        """Draws the data with their forecast, for the first few paths or for `ids`.

        It needs matplotlib.
        """
        from ._plot import plot

        return plot(self, data, ids, options)

    def save(self, path: str | os.PathLike[str] | None = None) -> bytes:
        """Returns the bytes of a safetensors file, and writes them to any path."""
        file = self._core.save()
        if path is not None:
            # An interrupted write must not cost the model that was there.
            target = Path(path).resolve()
            draft = target.with_name(f".{uuid.uuid4().hex}.partial")
            try:
                draft.write_bytes(file)
                draft.replace(target)
            finally:
                draft.unlink(missing_ok=True)
        return file

    def __reduce__(self) -> tuple[Any, ...]:
        return load, (self.save(),), {"summary": self.summary}

    def __repr__(self) -> str:
        info = self.info()
        lines = [f"Model ({info['type']}) of {', '.join(info['reading']['coordinates'])}"]
        lines += info["found"] + info["formula"].splitlines() + info["noise_formula"].splitlines()
        if self.summary:
            lines += [f"Note: {note}" for note in self.summary["held_out"]["notes"]]
        return "\n  ".join(lines)

    def _source(self, data: Data, options: Mapping[str, Any]) -> Source:
        return Source(data, options, lambda: self.info()["reading"]["coordinates"])

    def _answer(
        self, job: Callable[[_core.Data, str], _core.Table], data: Data, options: Mapping[str, Any]
    ) -> pd.DataFrame:
        source = self._source(data, options)
        return source.frame(job(source.wire, source.options))

    def _at_points(self, term: Callable[[_core.Data], _core.Table], points: Data) -> pd.DataFrame:
        frame = to_frame(term(self._source(points, {}).wire))
        rows = getattr(points, "obs", None) if not isinstance(points, pd.DataFrame) else points
        return frame if rows is None else frame.set_index(rows.index)


def load(file: str | os.PathLike[str] | bytes) -> Model:
    """Reads a model file, from any of Driftline's interfaces."""
    return Model(_core.Model.load(file if isinstance(file, bytes) else Path(file).read_bytes()))
