"""Turns the columns of a data frame into the core's, and back."""

from __future__ import annotations

import datetime
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api import types

if TYPE_CHECKING:
    from . import _core

_LARGEST_EXACT = 2**53


@dataclass
class WireColumn:
    """This is what python/bindings/values.cpp reads."""

    name: str
    cells: NDArray[Any]  # These are numbers, seconds since 1970, or codes of the labels.
    labels: list[str] | None = None
    dates: bool = False
    zone: int | None = None
    # These two give a result's column of this name the values that the user has.
    dtype: Any = None
    values: pd.Index[Any] | None = None


def _holds_numbers(column: pd.Series[Any]) -> bool:
    if types.is_integer_dtype(column):
        # A double would merge ids of 17 digits.
        return not (column.count() and max(-int(column.min()), int(column.max())) > _LARGEST_EXACT)
    return types.is_bool_dtype(column.dtype) or types.is_float_dtype(column)


def to_column(name: str, column: pd.Series[Any]) -> WireColumn:
    if column.dtype == object:
        column = column.infer_objects()
    if _holds_numbers(column):
        # Only pandas' own types have gaps to look for, which takes a pass and a copy.
        plain = isinstance(column.dtype, np.dtype)
        cells = column.to_numpy(float) if plain else column.to_numpy(float, na_value=np.nan)
        return WireColumn(name, np.ascontiguousarray(cells), dtype=column.dtype)
    if types.is_datetime64_any_dtype(column):
        zone = column.dt.tz
        since = column - pd.Timestamp(0, tz=zone and "UTC").as_unit("s")
        seconds = np.ascontiguousarray(since / pd.Timedelta(1, "s"))
        offset = int(column.max().utcoffset().total_seconds()) if zone and column.count() else None
        return WireColumn(name, seconds, dates=True, zone=offset, dtype=column.dtype)
    codes, distinct = column.factorize()
    values = pd.Index(distinct)
    if types.is_string_dtype(values):
        return WireColumn(
            name, codes, np.asarray(values).tolist(), dtype=column.dtype, values=values
        )
    # Unlike values may be spelt alike, as 1 and "1" are.
    places, spellings = values.astype(str).factorize()
    labels = pd.Index(spellings)
    if len(labels) < len(values):
        codes, values = np.append(places, -1)[codes], labels
    return WireColumn(name, codes, labels.tolist(), dtype=column.dtype, values=values)


def _times(seconds: NDArray[Any], dates: bool, offset: int | None, dtype: Any) -> pd.Index[Any]:
    microseconds = np.round(seconds * 1e6).astype(np.int64)
    if not dates:
        return pd.TimedeltaIndex(microseconds.astype("timedelta64[us]"))
    times = pd.DatetimeIndex(microseconds.astype("datetime64[us]"))
    if isinstance(dtype, pd.PeriodDtype):
        return times.to_period(dtype.freq)  # type: ignore[arg-type]
    if offset is None:
        return times
    zone = getattr(dtype, "tz", None) or datetime.timezone(datetime.timedelta(seconds=offset))
    return times.tz_localize("UTC").tz_convert(zone)


def _values(labels: list[str], given: WireColumn | None) -> pd.Index[Any]:
    if given is not None and given.values is not None and labels == given.labels:
        return given.values
    texts = pd.Index(labels)
    if given is None or given.dates:
        return texts
    if given.values is None:
        numbers: pd.Index[Any] = texts.astype(float).astype(given.dtype)
        return numbers
    places = pd.Index(given.labels or []).get_indexer(texts)
    return given.values.take(places) if places.min() >= 0 else texts


def from_column(column: _core.Column, given: WireColumn | None) -> Any:
    """Returns a result's cells, in the type of the user's column of that name where there is one."""
    _, cells, labels, form = column
    if labels is None:
        return cells
    values = _times(labels, *form, given and given.dtype) if form else _values(labels, given)
    return values.array.take(cells, allow_fill=bool(cells.size and cells.min() < 0))
