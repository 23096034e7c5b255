import io

import driftline
import matplotlib
import pytest

matplotlib.use("Agg")
pytestmark = pytest.mark.filterwarnings("ignore::driftline.DriftlineWarning")


def test_a_panel_has_its_paths_values_and_forecast(paths, model):
    first, second = model.plot(paths, ids=[3, 5], until=0.5, times=[0.6, 0.8]).axes
    seen, forecast = second.lines
    assert (first.get_title(), second.get_title()) == ("id 3", "id 5")
    assert list(seen.get_ydata()) == paths.query("id == 5")["x"].tolist()
    expected = model.forecast(paths, until=0.5, times=[0.6, 0.8]).query("id == 5")
    assert list(forecast.get_ydata()) == expected["x"].tolist()
    assert len(model.plot(paths).axes) == 6


def test_dates_are_dates_and_names_are_not_mathematics(sales):
    series = sales.rename(r"$ in \frac$")
    figure = driftline.fit(series, model="linear").plot(series)
    figure.savefig(io.BytesIO())
    assert str(figure.axes[0].lines[1].get_xdata()[0]).startswith("2024-01-01")


def test_snapshots_are_drawn_at_each_later_time():
    data = driftline.simulate("linear", count=50, times=[0, 0.1, 0.2])
    for table in (data, data.drop(columns="x2")):
        figure = driftline.fit(table, drift="affine", steps=20).plot(table)
        assert [axes.get_title() for axes in figure.axes] == ["time 0.1", "time 0.2"]
        assert len(figure.axes[0].get_legend().texts) == 2
