"""The simulated systems, and their exact answers."""

from __future__ import annotations

from typing import TYPE_CHECKING, Unpack

import pandas as pd

from . import _core
from ._data import Source, to_frame
from ._options import SimulateOptions, Time, Times, to_json
from ._reports import SystemInfo, parse_report

if TYPE_CHECKING:
    from ._data import Data


def systems() -> list[SystemInfo]:
    """Lists the systems that `simulate` knows."""
    found: list[SystemInfo] = parse_report(_core.systems())
    return found


def simulate(system: str, **options: Unpack[SimulateOptions]) -> pd.DataFrame:
    """Draws paths or snapshots of a system."""
    return to_frame(_core.simulate(system, to_json(options)))


def truth(system: str, data: Data, *, times: Times, until: Time | None = None) -> pd.DataFrame:
    """Gives the exact conditional mean of each path of `data`, laid out as a forecast is."""
    source = Source(data, {"times": times, "until": until})
    return source.frame(_core.truth(system, source.wire, source.options))
