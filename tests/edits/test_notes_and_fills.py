import pytest

from tests.edits.sites import answer_to, look, op


@pytest.mark.parametrize("again", ["=RAND()", "=RAND()*2"])
def test_a_formula_over_one_without_a_value_has_its_note(file, again):
    file.do(op("write_formula", range="Report!D1:D2", formula="=RAND()"))
    answer = answer_to([file.book], op("write_formula", range="Report!D1:D2", formula=again))
    assert any(note.startswith("Report!D1 and 1 more could not be calculated") for note in answer.notes)


@pytest.mark.parametrize(
    ("color", "fill", "shade"),
    [("white", "blue", "#0070C0"), ("black", "blue", "#BDD7EE"), ("white", "light blue", "#BDD7EE")],
)
def test_light_text_gets_the_full_colour_behind_it(file, color, fill, shade):
    file.do(op("format_cells", range="Report!A1", color=color, fill=fill))
    assert look(file.book, "Report!A1").fill == shade
