"""Reads an AnnData as a table of snapshots. It needs no import of anndata."""

from collections.abc import Collection
from typing import Any, Protocol, runtime_checkable

import numpy as np
import pandas as pd

from ._errors import DriftlineError

# Cells cross as their places, since the names of two batches may clash.
PLACE = "cell_index"


@runtime_checkable
class AnnData(Protocol):
    @property
    def obs(self) -> Any: ...
    @property
    def obsm(self) -> Any: ...
    @property
    def var_names(self) -> Any: ...
    def to_df(self) -> Any: ...


def _names(cells: AnnData, embedding: str) -> list[str]:
    if embedding == "X":
        return [str(name) for name in cells.var_names]
    return [f"{embedding}_{i + 1}" for i in range(cells.obsm[embedding].shape[1])]


def _choose(cells: AnnData, asked: str | None, trained: Collection[str] | None) -> str:
    offered: list[str] = [*cells.obsm, "X"]
    if trained is not None:
        fitting = [key for key in offered if set(trained) <= set(_names(cells, key))]
        if not fitting:
            problem = f'no embedding has the model\'s coordinates, such as "{next(iter(trained))}"'
            raise DriftlineError("bad_table", problem)
        return fitting[0]
    if asked in offered or (asked is None and len(offered) <= 2):
        return asked or offered[0]
    raise DriftlineError("bad_option", f"`embedding` must be one of {', '.join(offered)}")


def cell_table(
    cells: AnnData, asked: str | None, trained: Collection[str] | None
) -> tuple[pd.DataFrame, list[str]]:
    """Returns the table, and the names of its coordinates. `trained` are those of a model."""
    embedding = _choose(cells, asked, trained)
    points = cells.to_df() if embedding == "X" else cells.obsm[embedding]
    names = _names(cells, embedding)
    dense = np.asarray(points.toarray() if hasattr(points, "toarray") else points)
    parts = [cells.obs.reset_index(drop=True), pd.DataFrame(dense, columns=names)]
    if trained is not None:
        parts.insert(0, pd.DataFrame({PLACE: np.arange(len(dense))}))
    return pd.concat(parts, axis=1), names
