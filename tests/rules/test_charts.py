import pandas as pd

from geda_functions.engine.charts import _in_order
from tests.analysis.asking import book


def test_each_series_keeps_its_order_where_the_first_lacks_places():
    table = pd.DataFrame({"x": list("bd" + "abc" + "de"), "colour": [1, 1, 2, 2, 2, 3, 3]})
    places = _in_order(table, "x", ["colour"])
    assert sorted(places) == list("abcde")
    assert all(places.index(a) < places.index(b) for a, b in ("bd", "ab", "bc", "de"))


def test_too_many_series_are_refused(chat):
    rows = [["Shop", "Brand", "Sales"], *([f"S{n % 3}", f"C{n}", n] for n in range(70))]
    assert "70 series" in chat(book(Sales=rows))("bar chart of sales by shop and brand").text
