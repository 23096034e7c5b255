import datetime
import io

import driftline
import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

pytestmark = pytest.mark.filterwarnings("ignore::driftline.DriftlineWarning")


def test_every_form_of_one_table_gives_one_forecast(paths, model, tmp_path):
    text = paths.to_csv(index=False)
    (tmp_path / "t.csv").write_text(text)
    forms = [
        tmp_path / "t.csv",
        str(tmp_path / "t.csv"),
        text.encode(),
        io.StringIO(text),
        paths.astype(str),
        paths.astype(object),
        paths.convert_dtypes(),
        paths.set_index(["id", "time"]),
        paths.set_index(["id", "time"])["x"],
        paths.astype({"id": "category"}),
        paths.to_dict("records"),
        paths.to_dict("list"),
        pd.DataFrame(np.ascontiguousarray(paths), columns=paths.columns),
    ]
    before = paths.copy()
    expected = model.forecast(paths, times="0:1:0.25", until=0.5).drop(columns="id")
    for form in forms:
        assert_frame_equal(
            model.forecast(form, times="0:1:0.25", until=0.5).drop(columns="id"), expected
        )
    assert_frame_equal(paths, before)


@pytest.mark.parametrize(
    "ids",
    [
        pd.array([7, 12], "int16"),
        pd.array([2**60, 2**60 + 1], "int64"),
        pd.array([7, 12], "Int64"),
        pd.array([1.5, 1e20], "float64"),
        pd.array(["007", "7"], "string"),
        pd.array(["=1+1", "日本"], "str"),
        pd.Categorical(["b", "a"], ["a", "b", "c"]),
    ],
)
def test_ids_come_back_as_they_were_given(model, ids):
    table = pd.DataFrame({"id": ids, "time": 0.0, "x": [1.0, 2.0]})
    forecast = model.forecast(table, times=0)
    assert_frame_equal(forecast[["id", "time", "x"]].sort_values("x", ignore_index=True), table)


def test_text_means_what_it_would_in_a_file():
    table = {"x": ["1,5", "NA", "", None], "y": [1.234, 2, 3, 4], "z": [True, False, None, True]}
    expected = {"x": [1.5, None, None, None], "y": [1.234, 2, 3, 4], "z": [1, 0, None, 1]}
    assert_frame_equal(driftline.read(table), pd.DataFrame(expected, dtype=float))


@pytest.mark.parametrize(
    "convert",
    [
        lambda dates: dates,
        lambda dates: dates.as_unit("s"),
        lambda dates: dates.tz_localize("Asia/Tokyo"),
        lambda dates: dates.tz_localize("Europe/Berlin"),
        lambda dates: dates.to_period("M"),
    ],
)
def test_a_monthly_series_goes_on_with_real_dates(sales, convert):
    series = sales.set_axis(convert(sales.index))
    model = driftline.fit(series[:-12], model="linear")
    assert model.forecast(series[:-12])["time"][:3].tolist() == series.index[-12:-9].tolist()
    asked = model.forecast(series, times=series.index[-12:], until=series.index[-13])
    assert asked["time"].tolist() == series.index[-12:].tolist()
    assert asked["sales"].tolist() == pytest.approx(sales[-12:].tolist(), abs=1)


def test_times_may_be_any_kind_of_date_or_length(sales):
    model = driftline.fit(sales, model="linear")
    day = pd.Timestamp("2023-12-08")
    for request in (
        {"times": day},
        {"times": "2023-12-08"},
        {"times": [day.date()]},
        {"times": np.array([day], "datetime64[ns]")},
        {"ahead": datetime.timedelta(days=7)},
        {"ahead": ["7d"]},
    ):
        assert model.forecast(sales, **request)["time"].tolist() == [day]
    tracker = model.track()
    tracker.observe(sales.index[0], {"sales": 100})
    assert tracker.forecast(day)["time"].tolist() == [day]
    assert driftline.format_time(day.timestamp(), model.info()["reading"]) == "2023-12-08"


def test_fractions_of_a_second_and_elapsed_times_are_kept():
    elapsed = pd.to_timedelta(np.arange(30) * 250, "ms")
    for times in (pd.Timestamp("2024-03-01 12:00") + elapsed, elapsed, elapsed * 20_000):
        table = pd.DataFrame({"time": times, "x": np.sin(np.arange(30))})
        model = driftline.fit(table, model="linear")
        assert model.fill(table)["time"].tolist() == times.tolist()
        assert model.forecast(table, times=times[-1])["time"].tolist() == [times[-1]]
