"""The reports of core/include/driftline/reports.hpp, as dictionaries."""

import json
import re
from typing import Any, Literal, NotRequired, TypedDict

import pandas as pd

from ._errors import spelled


class Reading(TypedDict):
    """How a table was read."""

    kind: Literal["paths", "snapshots"]
    id: str
    time: str
    dates: bool
    in_seconds: bool
    time_pattern: str
    time_offset: int
    coordinates: list[str]
    covariates: list[str]
    events: list[str]
    labels: list[str]
    growth: str
    groups: int
    values: int
    notes: list[str]


class Errors(TypedDict):
    """The errors of path forecasts over some values, in the data's units."""

    count: int
    mse: float
    mae: float
    coverage: float
    last_value_mse: float
    population_mean_mse: float
    interval_score: float
    seasonal_mse: NotRequired[float]


class CoordinateErrors(TypedDict):
    name: str
    errors: Errors


LeadErrors = TypedDict("LeadErrors", {"from": float, "to": float, "errors": Errors})


class PathScores(TypedDict):
    overall: Errors
    by_coordinate: list[CoordinateErrors]
    by_lead: list[LeadErrors]


class SnapshotScore(TypedDict):
    """The distances between a forecast snapshot and the observed one, in the data's units."""

    time: float
    count: int
    w1: float
    estimated: bool
    floor: float
    floor_from_halves: bool
    unmoved: float
    energy: float
    spread: float
    w1_by_coordinate: list[float]
    condition: NotRequired[str]
    by_condition: NotRequired[list["SnapshotScore"]]


class Evaluation(TypedDict):
    paths: NotRequired[PathScores]
    snapshots: list[SnapshotScore]
    coordinates: list[str]
    notes: list[str]
    rows: NotRequired[pd.DataFrame]


class Progress(TypedDict):
    step: int
    steps: int
    loss: float
    held_out_loss: NotRequired[float]


class Summary(TypedDict):
    reading: Reading
    steps: int
    best_step: int
    recoveries: int
    stopped: str
    held_out: Evaluation


class BlendShare(TypedDict):
    model: str
    weight: float


class ModelInfo(TypedDict):
    reading: Reading
    type: Literal["linear", "jump-ode", "sde", "blend", "snapshot-sde"]
    blend: list[BlendShare]
    found: list[str]
    parameters: int
    step: float
    horizon: float
    formula: str
    sigma: list[float]
    noise_formula: str
    growth: Literal["none", "learned", "given", ""]


class SystemInfo(TypedDict):
    name: str
    kind: Literal["paths", "snapshots"]
    description: str
    coordinates: list[str]
    step: float
    sigma: list[float]


def _in_python(fields: dict[str, Any]) -> dict[str, Any]:
    if "notes" in fields:
        fields["notes"] = [spelled(note) for note in fields["notes"]]
    return {re.sub("[A-Z]", r"_\g<0>", name).lower(): value for name, value in fields.items()}


def parse_report(text: str) -> Any:
    return json.loads(text, object_hook=_in_python)
