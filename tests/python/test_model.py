import io
import json
import pickle

import driftline
import numpy as np
import pandas as pd
import pytest
from driftline import DriftlineError, DriftlineWarning, _options
from pandas.testing import assert_frame_equal


def test_the_command_line_makes_the_same_model_and_forecast(paths, model, run, tmp_path):
    table, ours, theirs = (tmp_path / name for name in ("t.csv", "a.safetensors", "b.safetensors"))
    paths.to_csv(table, index=False)
    sizes = ["--set", "steps=20", "--set", "width=16", "--set", "depth=1"]
    run("driftline", "fit", table, "--out", theirs, "--seed", 1, *sizes)
    model.save(ours)
    printed = run("driftline", "forecast", ours, table, "--times", "0.25,0.5", "--until", 0)
    expected = pd.read_csv(io.StringIO(printed), float_precision="round_trip", dtype=float).astype(
        {"id": int}
    )
    for each in (model, driftline.load(theirs), pickle.loads(pickle.dumps(model))):
        assert_frame_equal(each.forecast(paths, times=[0.25, 0.5], until=0), expected)
    assert sorted(tmp_path.iterdir()) == [ours, theirs, table]


def test_the_exact_mean_of_gbm_is_its_closed_form():
    exact = driftline.truth("gbm", driftline.simulate("gbm", count=1), times=1, until=0)
    assert exact["x"].item() == pytest.approx(1.02**100)
    assert {"pendulum", "vanderpol"} <= {system["name"] for system in driftline.systems()}


def test_scores_are_those_of_the_rows(paths, model):
    scores = model.evaluate(paths, until=0.5, rows=True)
    assert len(scores["rows"]) == (paths["time"] > 0.5).sum()
    assert scores["paths"]["overall"]["mse"] == pytest.approx(
        (scores["rows"]["residual"] ** 2).mean()
    )
    assert model.summary["held_out"]["paths"]["overall"]["last_value_mse"] > 0


def test_a_tracker_agrees_with_the_forecast(model):
    tracker = model.track()
    tracker.observe(0, {"x": 1})
    tracker.observe(np.float32(0.25), pd.Series({"x": 2.1}))
    tracker.observe(0.3, {"x": None})
    history = {"id": ["a", "a"], "time": [0, 0.25], "x": [1, 2.1]}
    expected = model.forecast(history, times=[0.5, 0.7], quantiles=[0.99]).drop(columns="id")
    assert_frame_equal(tracker.forecast([0.5, 0.7], quantiles=[0.99]), expected)


def test_an_equation_gives_its_terms_futures_and_filled_gaps():
    data = driftline.simulate("ou", count=200, seed=1)
    model = driftline.fit(data, model="sde")
    points = pd.DataFrame({"x": [2.0, 3.0]}, index=["low", "high"])
    assert model.drift(points)["x"].to_dict() == pytest.approx({"low": 4, "high": 2}, rel=0.1)
    assert model.noise(points)["x"].tolist() == pytest.approx([0.3, 0.3], rel=0.15)
    start = [{"id": "a", "time": 0, "x": 1}]
    futures = model.sample(start, times=0.5, draws=500)
    assert futures["x"].mean() == pytest.approx(4 - 3 / np.e, abs=0.05)
    assert "dx/dt" in repr(model)
    gappy = {"id": [1, 1, 1], "time": [0.4, 0.45, 0.5], "x": [2.6, None, 2.9]}
    assert model.fill(gappy)["x"].tolist() == pytest.approx([2.6, 2.75, 2.9], abs=0.05)


def test_a_note_is_a_warning_from_the_callers_line(paths, model):
    with pytest.warns(DriftlineWarning, match="horizon") as caught:
        forecast = model.forecast(paths, times=50)
    assert caught[0].filename == __file__
    assert forecast.attrs["notes"] == [str(note.message) for note in caught]


@pytest.mark.parametrize(
    ("call", "code", "words"),
    [
        (lambda data, model: driftline.fit(data, steps=-1), "bad_option", "`steps`"),
        (lambda data, model: driftline.fit(data, stpes=1), "bad_option", "no option"),
        (lambda data, model: driftline.fit(data, seed=object()), "bad_option", "`seed`"),
        (lambda data, model: driftline.fit(42), "bad_table", "not int"),
        (lambda data, model: driftline.fit(data.head(0)), "bad_table", "."),
        (lambda data, model: driftline.fit({"time": [1, 2], "x": [1]}), "bad_table", "length"),
        (lambda data, model: driftline.fit(b"time,\xff\n1,2\n"), "bad_table", "UTF-8"),
        (lambda data, model: driftline.load(b"nothing"), "bad_model", "."),
        (lambda data, model: driftline.simulate("gbm", count=10**9), "limit", "."),
        (lambda data, model: model.forecast(data, times=[]), "bad_option", "times"),
        (lambda data, model: model.forecast(data, until=np.nan), "bad_option", "nan"),
        (lambda data, model: driftline.cross_validate(data, folds=1), "bad_option", "`folds`"),
    ],
)
def test_a_refusal_has_a_code_and_names_its_cause(paths, model, call, code, words):
    with pytest.raises(DriftlineError, match=words) as refusal:
        call(paths, model)
    assert pickle.loads(pickle.dumps(refusal.value)).code == code


def test_a_refusal_spells_options_as_python_takes_them():
    with pytest.raises(DriftlineError, match='`date_order="day-first"`') as refusal:
        driftline.inspect({"date": ["01/02/2024", "03/04/2024"], "x": [1, 2]})
    assert refusal.value.options == ["date_order"]


def test_the_types_have_the_cores_options(run):
    for name, fields in json.loads(run("print_declarations")).items():
        if name == "CrossValidateOptions":
            assert set(driftline.cross_validate.__kwdefaults__) == set(fields)
            continue
        hints = dict(getattr(_options, name).__annotations__)
        hints.pop("embedding", None)
        assert set(hints) == set(fields)
        for field, declared in fields.items():
            if isinstance(declared["type"], list):
                assert all(repr(choice) in str(hints[field]) for choice in declared["type"])
