"""Scores the command line on real tables, as ratios to what R's standard tools score on them.

FOLDER holds anchors.csv, cases/cases.csv and a table of id,time,y for each case, as
docs/benchmarks.md describes. Words after `--` go to `driftline fit`.
"""

import argparse
import csv
import io
import math
import resource
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean, geometric_mean

Rows = list[dict[str, str]]


def read(path: Path) -> Rows:
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def moment(time: str) -> float | str:
    """Makes times comparable, however many digits they are written with."""
    try:
        return round(float(time), 6)
    except ValueError:
        return time


def subject_rounds(table: Rows) -> Iterator[tuple[Rows, Rows, Rows]]:
    """Five folds of subjects. A new subject shows the first third of its measurements."""
    subjects: dict[int, Rows] = defaultdict(list)
    for row in table:
        subjects[int(row["id"])].append(row)
    for fold in range(5):
        train, shown, hidden = [], [], []
        for number, rows in subjects.items():
            if number % 5 != fold:
                train += rows
                continue
            shown += rows[: math.ceil(len(rows) / 3)]
            hidden += rows[math.ceil(len(rows) / 3) :]
        yield train, shown, hidden


def series_rounds(table: Rows, steps: int) -> Iterator[tuple[Rows, Rows, Rows]]:
    """Three origins, each `steps` times after the last. All of the past trains."""
    times = sorted({moment(row["time"]) for row in table})
    for back in (3, 2, 1):
        ahead = times[-back * steps :][:steps]
        past = [row for row in table if moment(row["time"]) < ahead[0]]
        yield past, past, [row for row in table if moment(row["time"]) in ahead]


def run(words: list[str], table: Rows) -> str:
    text = "id,time,y\n" + "".join(f"{row['id']},{row['time']},{row['y']}\n" for row in table)
    done = subprocess.run(
        [*words, "--threads", "1"], input=text, capture_output=True, text=True, check=False
    )
    return done.stdout if done.returncode == 0 else sys.exit(done.stderr)


def score(program: str, flags: list[str], rounds: list[tuple[Rows, Rows, Rows]]) -> list[float]:
    """Returns the MSE, the 90% interval score, the coverage and the CPU seconds of a round."""
    began = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    scores = []
    for train, shown, hidden in rounds:
        with tempfile.TemporaryDirectory() as folder:
            run([program, "fit", "-", "--out", f"{folder}/model", *flags], train)
            times = ",".join(sorted({row["time"] for row in hidden}, key=moment))
            text = run([program, "forecast", f"{folder}/model", "-", f"--times={times}"], shown)
        made = {(row["id"], moment(row["time"])): row for row in csv.DictReader(io.StringIO(text))}
        for row in hidden:
            forecast = made[row["id"], moment(row["time"])]
            mean, lower, upper = (float(forecast[name]) for name in ("y", "y_lower", "y_upper"))
            value = float(row["y"])
            miss = max(lower - value, value - upper, 0)
            scores.append(((value - mean) ** 2, upper - lower + 20 * miss, miss == 0))
    seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - began
    return [*map(fmean, zip(*scores, strict=True)), seconds / len(rounds)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument("folder", type=Path)
    parser.add_argument("flags", nargs="*")
    given = parser.parse_args()
    anchors = {row["name"]: row for row in read(given.folder / "anchors.csv")}
    tasks = defaultdict(list)
    print(f"{'':14}{'MSE':>9}{'interval':>9}{'coverage':>9}{'seconds':>9}")
    for case in read(given.folder / "cases/cases.csv"):
        table = read(given.folder / f"cases/{case['name']}.csv")
        task = "subjects" if case["task"] == "subjects" else "series"
        rounds = (
            subject_rounds(table)
            if task == "subjects"
            else series_rounds(table, int(case["steps"]))
        )
        figures = score(given.program, given.flags, list(rounds))
        figures[0] /= float(anchors[case["name"]]["mse"])
        figures[1] /= float(anchors[case["name"]]["interval"])
        tasks[task].append(figures)
        print(f"{case['name']:14}" + "".join(f"{figure:9.3f}" for figure in figures), flush=True)
    for task, cases in tasks.items():
        mse, interval, coverage, seconds = zip(*cases, strict=True)
        means = (geometric_mean(mse), geometric_mean(interval), fmean(coverage), fmean(seconds))
        print(f"{'all ' + task:14}" + "".join(f"{mean:9.3f}" for mean in means))


if __name__ == "__main__":
    main()
