import json
import subprocess
import sys
from datetime import date
from typing import get_args

import plotly.graph_objects as go
import pytest

from geda.answers import Chart, Series
from geda.plans import figures
from geda.plans.figures import figure, save_chart
from tests import needs

TYPES = get_args(Chart.model_fields["type"].annotation)


def chart(type="bar", x=("North", "South", "West"), series=None, **rest):
    series = series or [Series(name="Units", values=[3, 5, 4]), Series(name="Returns", values=[1, None, 2])]
    return Chart(type=type, fields=[], x=list(x), series=series, **rest)


def faceted(count):
    return [Series(name=name, values=[1, 2, 3], facet=f"Shop {n}") for n in range(count) for name in "AB"]


@pytest.mark.parametrize("type", TYPES)
@pytest.mark.parametrize("options", [{}, {"stacked": True}, {"horizontal": True}, {"series": faceted(5)}])
def test_plotly_accepts_every_type(type, options):
    plotted = go.Figure(json.loads(json.dumps(figure(chart(type, **options)), allow_nan=False)))
    assert plotted.data[0].type == {"line": "scatter", "area": "scatter"}.get(type, type)


@pytest.mark.parametrize("type", TYPES)
def test_text_is_never_markup(type):
    link = '<a href="page">x</a>'
    series = [Series(name=link, values=[1], facet=link), Series(name=link * 2, values=[2], axis="right")]
    plotted = json.dumps(figure(chart(type, [link], series, title=link, x_title=link, y_title=link)))
    assert "<" not in plotted
    assert "&lt;a href" in plotted


def test_a_second_measure_is_a_line_on_its_own_axis():
    series = [Series(name="Units", values=[3, 5, 4]), Series(name="Price", values=[9, 8, 7], axis="right")]
    plotted = figure(chart(series=series))
    assert [(trace["type"], trace["yaxis"]) for trace in plotted["data"]] == [("bar", "y"), ("scatter", "y2")]
    assert plotted["layout"]["yaxis2"]["overlaying"] == "y"
    assert plotted["layout"]["yaxis2"]["title"]["text"] == "Price"


def test_facets_share_their_scale_colours_and_legend():
    plotted = figure(chart(series=faceted(3)))
    assert [note["text"] for note in plotted["layout"]["annotations"]] == ["Shop 0", "Shop 1", "Shop 2"]
    assert plotted["layout"]["yaxis3"]["matches"] == "y"
    assert [trace["name"] for trace in plotted["data"] if trace["showlegend"]] == ["A", "B"]
    assert len({trace["marker"]["color"] for trace in plotted["data"]}) == 2


@pytest.mark.parametrize(
    ("x", "scale"),
    [
        (["007", "012", "100"], "category"),
        ([2021, 2022, 2023], "category"),
        ([1, 5, 50], "linear"),
        ([date(2024, 1, 1), date(2024, 1, 9), date(2024, 3, 1)], "date"),
    ],
)
def test_the_scale_follows_the_values(x, scale):
    assert figure(chart("line", x))["layout"]["xaxis"]["type"] == scale


def test_a_histogram_has_the_bins_asked_for():
    bins = figure(chart("histogram", [], [Series(name="Age", values=[20, 35, 60])], bins=4))["data"][0][
        "xbins"
    ]
    assert (bins["start"], bins["size"]) == (20, pytest.approx(10, rel=1e-4))


def test_making_a_figure_does_not_load_plotly():
    code = "import sys, geda.plans.figures; sys.exit('plotly' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_without_kaleido_a_chart_is_saved_as_a_page(tmp_path, monkeypatch):
    monkeypatch.setattr(figures, "find_spec", lambda name: None)
    (page,) = save_chart(chart(title="</script>Sales"), tmp_path / "v1.2")
    assert page.name == "v1.2.html"
    assert "</script>Sales" not in page.read_text(encoding="utf-8")
    assert "North" in page.read_text(encoding="utf-8")


def test_with_kaleido_it_is_saved_as_an_image_too(tmp_path, monkeypatch):
    if not figures.find_spec("kaleido"):
        needs.lacking("the kaleido extra is not installed")
    monkeypatch.setenv("BROWSER_PATH", needs.program("chromium"))
    _, image = save_chart(chart(), tmp_path / "sales")
    assert image.read_bytes().startswith(b"\x89PNG")
    assert image.stat().st_size > 5_000
