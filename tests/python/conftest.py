import subprocess
from pathlib import Path

import driftline
import numpy as np
import pandas as pd
import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="session")
def run():
    """Runs one of the native build's programs, and returns what it prints."""

    def program(name, *words):
        command = [ROOT / "build/native" / name, *map(str, words)]
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout

    return program


@pytest.fixture(scope="session")
def paths():
    return driftline.simulate("ou", count=60, seed=1).astype({"id": int})


@pytest.fixture(scope="session")
def model(paths):
    return driftline.fit(paths, steps=20, width=16, depth=1, seed=1)


@pytest.fixture(scope="session")
def sales():
    """Six years of a monthly line and wave, with little noise."""
    month = np.arange(72)
    noise = np.random.default_rng(1).normal(0, 0.1, 72)
    values = 100 + month + 10 * np.sin(month * np.pi / 6) + noise
    return pd.Series(values, pd.date_range("2018-01-01", periods=72, freq="MS"), name="sales")
