import re

import pytest

from geda.sources.opendata.cbs import Cbs


def test_a_cbs_id_may_be_digits_alone(library):
    source, table_id = library.identify("37556")
    assert (source.name, table_id) == ("CBS", "37556")


@pytest.mark.parametrize(
    ("prompt", "found"),
    [
        ("describe CBS table 37556", ["37556"]),
        ("import 37556 from CBS", ["37556"]),
        ("CBS 37556: population in 2020", ["37556"]),
        ("towns with more than 50000 people according to CBS", []),
    ],
)
def test_digits_in_a_prompt_are_an_id_only_where_they_are_no_quantity(prompt, found):
    assert re.findall(rf"(?i)\b({Cbs.id_pattern})\b", prompt) == found
