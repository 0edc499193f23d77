"""Result pages and their charts."""

import math
from xml.etree import ElementTree

from hypothesis import given
from hypothesis import strategies as st

from preceptor.report import charts
from preceptor.report.results import Estimate, Note, Section, Table, render_results


def parsed(chart):
    return ElementTree.fromstring(chart.__html__())


def test_a_missing_figure_is_a_dash_and_never_zero():
    table = Table(["a", "b", "c", "d"], [["x", None, math.nan, Estimate(0.5, 0.25, 0.75)]])
    page = render_results("Title", [Section("One", [table, Note("<i>")])])
    assert page.count('<td class="figure">–</td>') == 2
    assert "0.500 <small>(0.250 to 0.750)</small>" in page
    assert "&lt;i&gt;" in page


def test_bars_are_in_proportion_and_start_at_zero():
    one, two, negative = parsed(charts.bars("t", {"a": 1, "b": 2, "c": -1, "d": None})).iter("rect")
    assert abs(float(two.get("width")) - 2 * float(one.get("width"))) < 0.2
    assert abs(float(negative.get("x")) + float(negative.get("width")) - float(one.get("x"))) < 0.2


def test_a_line_breaks_where_a_value_is_missing():
    chart = charts.lines("t", {"a": [(0, 1), (1, 2), (2, None), (3, 1), (4, 0)]})
    assert len(list(parsed(chart).iter("polyline"))) == 2


@given(
    st.text(st.sampled_from("<>&\"' a"), max_size=50),
    st.lists(st.none() | st.just(math.nan) | st.floats(-1e6, 1e6), max_size=6),
)
def test_any_chart_is_well_formed_with_its_labels_as_text(label, values):
    for chart in (
        charts.bars(label, {f"{label}{at}": value for at, value in enumerate(values)}),
        charts.lines(label, {label: list(enumerate(values)), "b": []}, x_label=label),
        charts.scatter(label, {label: list(enumerate(values))}, diagonal=True),
        charts.heatmap(label, [label], [label] * len(values), [values]),
    ):
        assert parsed(chart).findtext("figcaption") == label
        assert "nan" not in chart.__html__()
