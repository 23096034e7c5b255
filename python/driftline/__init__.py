"""Driftline learns how a system moves from sparse measurements, and forecasts it."""

from . import _core
from ._errors import DriftlineError, DriftlineWarning, ErrorCode
from ._model import Model, Tracker, load
from ._options import Options, TableOptions
from ._reading import format_time, inspect, read, tidy
from ._reports import Evaluation, ModelInfo, Progress, Reading, Summary, SystemInfo
from ._systems import simulate, systems, truth
from ._training import Training, cross_validate, fit, leave_one_time_out, train

__version__: str = _core.version

__all__ = [
    "DriftlineError",
    "DriftlineWarning",
    "ErrorCode",
    "Evaluation",
    "Model",
    "ModelInfo",
    "Options",
    "Progress",
    "Reading",
    "Summary",
    "SystemInfo",
    "TableOptions",
    "Tracker",
    "Training",
    "cross_validate",
    "fit",
    "format_time",
    "inspect",
    "leave_one_time_out",
    "load",
    "read",
    "simulate",
    "systems",
    "tidy",
    "train",
    "truth",
]
