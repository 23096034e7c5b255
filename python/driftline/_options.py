"""The types of the options, and their form as JSON.

The core declares the options, with their defaults and rules, and a test holds these types to it.
"""

import datetime
import json
import math
from collections.abc import Iterable, Mapping
from typing import Literal, TypeAlias, TypedDict

import numpy as np
import pandas as pd

Time: TypeAlias = float | str | datetime.date | datetime.timedelta | np.datetime64 | pd.Period
Duration: TypeAlias = float | str | datetime.timedelta | np.timedelta64
Times: TypeAlias = Time | Iterable[Time]
Domain: TypeAlias = Literal["real", "positive", "count", "share", "binary"]


class TableOptions(TypedDict, total=False):
    """These say how to read a table. The rest is worked out, or remembered by the model."""

    id: str
    time: str
    columns: Iterable[str]
    covariates: Iterable[str]
    events: Iterable[str]
    missing: Iterable[str | float]
    kind: Literal["paths", "snapshots"]
    variable: str
    value: str
    real: Iterable[float]
    date_order: Literal["day-first", "month-first"]
    decimal: Literal["point", "comma"]
    header: int
    time_format: str
    encoding: str
    growth_column: str


class Options(TableOptions, total=False):
    """These say what to train, as the command line's --set takes it."""

    embedding: str
    seed: int
    threads: int
    effort: Literal["quick", "standard", "thorough"]
    steps: int
    batch: int
    learning_rate: float
    optimiser: Literal["soap", "adam"]
    weight_decay: float
    holdout: float
    step: Duration
    width: int
    depth: int
    domain: Domain | Iterable[Domain]

    # These are for paths.
    model: Literal["auto", "linear", "jump-ode", "sde"]
    preset: Literal["none", "paper-pendulum", "paper-gbm"]
    variant: Literal["N", "N-OF", "N-IS", "N-OF-IS", "N-IIS", "N-OF-IIS"]
    horizon: Duration
    architecture: Literal["filter", "published"]
    latent: int
    feedback: bool
    signature: int
    loss: Literal["squared", "paper"]
    dropout: float
    skipping: Literal["mixed", "none", "all", "fixed", "increasing", "exponential"]
    keep: float
    skip_time: Duration
    epochs: int

    # These are for snapshots.
    method: Literal["match", "weak-form"]
    drift: Literal["affine", "polynomial", "network"]
    degree: int
    time_dependent: bool
    sigma: float | Iterable[float]
    form: Literal["one-step", "many-steps"]
    critic_steps: int
    quadrature: int
    growth: Literal["auto", "learned", "none"]


class _Request(TableOptions, total=False):
    until: Time
    seed: int
    threads: int


class ForecastOptions(_Request, total=False):
    times: Times
    ahead: Duration | Iterable[Duration]
    level: float
    quantiles: Iterable[float]
    draws: int


class EvaluateOptions(_Request, total=False):
    truth: str
    rows: bool


class FateOptions(_Request, total=False):
    label: str
    times: Times


class SimulateOptions(TypedDict, total=False):
    count: int
    observe: float
    times: Times
    start: Iterable[float]
    seed: int
    threads: int


def plain(value: object, *, is_time: bool = False) -> object:
    """Gives a value that JSON can hold. What means nothing becomes text, for the core to refuse."""
    if isinstance(value, np.datetime64 | pd.Period):
        value = value.start_time if isinstance(value, pd.Period) else pd.Timestamp(value)
    if isinstance(value, datetime.timedelta | np.timedelta64):
        length = pd.Timedelta(value)
        return str(length) if is_time else f"{length.total_seconds():f}s"
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, float):
        return value if math.isfinite(value) else str(value)
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, Iterable) and not isinstance(value, Mapping):
        return [plain(item, is_time=is_time) for item in value]
    return str(value)


def to_json(options: Mapping[str, object]) -> str:
    fields = {
        name: plain(value, is_time=name in ("times", "until")) for name, value in options.items()
    }
    for name in ("times", "ahead"):
        times = fields.get(name)
        # Dates and lengths of time cross as one text. So does an empty list, which is refused.
        if isinstance(times, list) and not (
            times and all(isinstance(t, int | float) for t in times)
        ):
            fields[name] = ",".join(map(str, times))
    return json.dumps(fields)
