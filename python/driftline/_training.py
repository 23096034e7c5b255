"""Fits, and scores from fits that never saw what they forecast."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Unpack

from . import _core
from ._data import Source
from ._errors import DriftlineError, warn
from ._model import Model
from ._options import Options, Time, to_json
from ._progress import ProgressBar
from ._reports import Evaluation, Progress, Reading, Summary, parse_report

if TYPE_CHECKING:
    from ._data import Data

_ALL_STEPS = 2**31 - 1


class Training:
    """A fit that can be paused and looked at. Neither changes its result."""

    def __init__(
        self, core: _core.Training, on_progress: Callable[[Progress], object] | None = None
    ) -> None:
        self._core: _core.Training | None = core
        self._on_progress = on_progress
        self._wanted = False
        self.reading: Reading = parse_report(core.reading())
        self.progress: Progress = parse_report(core.progress())
        self.done = False

    def run(self, *, progress: bool = True) -> Progress:
        """Trains until it is done or paused. After Ctrl-C, another call goes on from there."""
        bar = ProgressBar()
        self._wanted = True
        try:
            while self._wanted and not self.done:
                self._advance(_ALL_STEPS)
                if progress:
                    bar.show(self.progress)
        finally:
            bar.clear()
        return self.progress

    def pause(self) -> None:
        """Makes `run` return. Call it from `on_progress`, or from another thread."""
        self._wanted = False

    def step(self, count: int = 1) -> Progress:
        """Takes this many iterations."""
        while count > 0 and not self.done:
            count -= self._advance(min(count, _ALL_STEPS))
        return self.progress

    def model(self) -> Model:
        """Returns the best model so far."""
        return Model(self._live().model(), self.summary() if self.done else None)

    def preview(self) -> Model:
        """Returns the current weights with uncalibrated bands, which is cheap enough to draw."""
        return Model(self._live().preview())

    def summary(self) -> Summary:
        """Says why training stopped, and how the best model does on the held-out data."""
        summary: Summary = parse_report(self._live().summary())
        return summary

    def stop(self) -> None:
        """Frees the training's memory and threads. Ask for an unfinished model first."""
        self._wanted = False
        self._core = None

    def _live(self) -> _core.Training:
        if self._core is None:
            raise DriftlineError("stopped", "the training was stopped")
        return self._core

    def _advance(self, limit: int) -> int:
        core = self._live()
        taken, self.done = core.advance(limit)
        self.progress = parse_report(core.progress())
        if self._on_progress:
            self._on_progress(self.progress)
        return taken


def train(
    data: Data,
    *,
    on_progress: Callable[[Progress], object] | None = None,
    **options: Unpack[Options],
) -> Training:
    """Reads the data, and returns a training that has not yet begun."""
    source = Source(data, options)
    training = Training(_core.Training(source.wire, source.options), on_progress)
    warn(training.reading["notes"])
    return training


def fit(
    data: Data,
    *,
    progress: bool = True,
    on_progress: Callable[[Progress], object] | None = None,
    **options: Unpack[Options],
) -> Model:
    """Trains a model on a data frame, an AnnData or a CSV file."""
    training = train(data, on_progress=on_progress, **options)
    try:
        training.run(progress=progress)
        return training.model()
    finally:
        training.stop()  # A notebook keeps the frames of a traceback, and all that they hold.


def cross_validate(
    data: Data,
    *,
    folds: int | None = None,
    until: Time | None = None,
    rows: bool | None = None,
    **options: Unpack[Options],
) -> Evaluation:
    """Returns the scores of `evaluate`, from models that never saw what they forecast."""
    source = Source(data, options)
    request = to_json({"folds": folds, "until": until, "rows": rows})
    return source.evaluation(_core.cross_validate(source.wire, source.options, request))


def leave_one_time_out(data: Data, **options: Unpack[Options]) -> Evaluation:
    """Scores each inner time of some snapshots, from a fit without it."""
    source = Source(data, options)
    return source.evaluation(_core.leave_one_time_out(source.wire, source.options))
