"""Turns each form of data into one that the core reads, and its results into data frames."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, TypeAlias

import pandas as pd

from . import _core
from ._cells import PLACE, AnnData, cell_table
from ._errors import DriftlineError, spelled, warn
from ._frames import WireColumn, from_column, to_column
from ._options import to_json
from ._reports import Evaluation, parse_report

if TYPE_CHECKING:
    File: TypeAlias = str | os.PathLike[str] | bytes | IO[bytes] | IO[str]
    Rows: TypeAlias = Sequence[Mapping[str, Any]]
    Data: TypeAlias = pd.DataFrame | pd.Series[Any] | AnnData | File | Mapping[str, Any] | Rows


def _flat(data: Any) -> pd.DataFrame:
    """Makes a frame whose index has become columns, if it says more than the rows' order."""
    if not isinstance(data, pd.DataFrame | pd.Series | Mapping | list | tuple):
        problem = f"the data must be a data frame, an AnnData or a file, not {type(data).__name__}"
        raise DriftlineError("bad_table", problem)
    try:
        frame = pd.DataFrame(data)
    except (TypeError, ValueError) as error:
        raise DriftlineError("bad_table", f"the data make no table: {error}") from error
    if isinstance(data, pd.Series) and data.name is None:
        frame.columns = ["value"]
    for level in reversed(range(frame.index.nlevels)):
        values = frame.index.get_level_values(level)
        timed = isinstance(values, pd.DatetimeIndex | pd.PeriodIndex | pd.TimedeltaIndex)
        name = "time" if values.name is None and timed else values.name
        if name is not None and name not in frame.columns:
            frame.insert(0, name, values.array)
    return frame


def _name(heading: object) -> str:
    parts = heading if isinstance(heading, tuple) else (heading,)
    return " ".join(map(str, parts)).strip()


class Source:
    """Some data with the options of a call, ready for the core.

    `coordinates` gives those of the model that the data are for.
    """

    def __init__(
        self,
        data: Data,
        options: Mapping[str, Any],
        coordinates: Callable[[], list[str]] | None = None,
    ) -> None:
        self.wire: bytes | list[WireColumn]
        self._cell_names: pd.Index[Any] | None = None
        options = dict(options)
        if isinstance(data, str | os.PathLike):
            _core.check_csv_size(Path(data).stat().st_size)
            data = Path(data).read_bytes()
        elif hasattr(data, "read") and not isinstance(data, pd.DataFrame | pd.Series):
            text = data.read()
            data = text.encode() if isinstance(text, str) else text
        elif not isinstance(data, pd.DataFrame) and isinstance(data, AnnData):
            self._cell_names = data.obs.index
            trained = coordinates() if coordinates else None
            data, names = cell_table(data, options.pop("embedding", None), trained)
            layout = {"id": PLACE} if trained else {"kind": "snapshots", "columns": names}
            options = layout | options
        if isinstance(data, bytes):
            self.wire = data
        else:
            self.wire = [to_column(_name(name), cells) for name, cells in _flat(data).items()]
        self.options = to_json(options)

    def frame(self, table: _core.Table) -> pd.DataFrame:
        given = {} if isinstance(self.wire, bytes) else {c.name: c for c in self.wire}
        frame = to_frame(table, given)
        if self._cell_names is None or PLACE not in frame:
            return frame
        frame = frame.sort_values(PLACE, kind="stable")
        return frame.set_index(self._cell_names[frame.pop(PLACE).to_numpy(int)])

    def evaluation(self, scores: _core.Evaluation) -> Evaluation:
        report, rows = scores
        evaluation: Evaluation = parse_report(report)
        if rows is not None:
            evaluation["rows"] = self.frame(rows)
        return evaluation


def to_frame(table: _core.Table, given: Mapping[str, WireColumn] | None = None) -> pd.DataFrame:
    columns, notes = table
    cells = (from_column(column, (given or {}).get(column[0])) for column in columns)
    frame = pd.DataFrame(dict(enumerate(cells)), copy=False)
    frame.columns = [column[0] for column in columns]
    frame.attrs["notes"] = [spelled(note) for note in notes]
    warn(frame.attrs["notes"])
    return frame
