"""Looks at a table as a fit would."""

from __future__ import annotations

from typing import TYPE_CHECKING, Unpack

import pandas as pd

from . import _core
from ._data import Source
from ._options import Options, TableOptions
from ._reports import Reading, parse_report

if TYPE_CHECKING:
    from ._data import Data


def read(data: Data, **options: Unpack[TableOptions]) -> pd.DataFrame:
    """Splits a file into its columns, as people really save them."""
    source = Source(data, options)
    return source.frame(_core.read(source.wire, source.options))


def inspect(data: Data, **options: Unpack[Options]) -> Reading:
    """Reports how `fit` would read the data."""
    source = Source(data, options)
    reading: Reading = parse_report(_core.inspect(source.wire, source.options))
    return reading


def tidy(data: Data, **options: Unpack[Options]) -> pd.DataFrame:
    """Gives the rows as a model sees them: wide, sorted, and with numbers in the column "time"."""
    source = Source(data, options)
    return source.frame(_core.tidy(source.wire, source.options))


def format_time(time: float, reading: Reading) -> str:
    """Spells a time that a report gives as a number, in the form that the table has."""
    return _core.format_time(time, reading["time_pattern"], reading["time_offset"])
