"""What is not said outright is offered, and the literal wording beside it is answered at once."""

from datetime import date

import pytest

from tests.analysis.asking import book

HEADER = [
    "Crate",
    "Packed",
    "Grower",
    "Packer",
    "Crop",
    "Price per kg",
    "Boxing Cost",
    "Haulage Cost",
    "Taste Score",
]
CRATES = book(
    "Orchard.xlsx",
    Crates=[
        HEADER,
        ["C-1", date(2024, 3, 1), "Ana Berg", "Tom Lind", "Pears", 2.5, 10, 4, 71],
        ["C-2", date(2024, 3, 9), "Ana Berg", "Eva Moss", "Plums", 3.0, 20, 6, 88],
        ["C-3", date(2024, 4, 2), "Raj Patel", "Eva Moss", "Pears", 2.0, 30, 8, 64],
        ["C-4", date(2024, 4, 5), "Raj Patel", "Tom Lind", "Quince", 3.5, 45, 9, 93],
    ],
)


@pytest.mark.parametrize(
    ("guessed", "literal"),
    [
        ("kg by crop", "average price per kg by crop"),
        ("total boxing", "total boxing cost"),
        ("taste score by crop", "average taste score by crop"),
        ("how many crates of pears and plums", "how many crates of pears or plums"),
        ("who did C-2", "who is the packer of C-2"),
        ("how many crates have a boxing cost above 12m", "how many crates have a boxing cost above 12"),
        ("how many crates have a taste score above 95", "how many crates have a taste score above 90"),
    ],
)
def test_a_guess_is_offered(chat, guessed, literal):
    offer = chat(CRATES)(guessed)
    assert (offer.status, bool(offer.options)) == ("clarify", True)
    assert chat(CRATES)(literal).status == "answered"


def test_two_columns_combined_are_offered_as_one_figure(chat):
    ask = chat(CRATES)
    assert ask(ask("boxing cost and haulage cost combined").options[0]).value == 132


def test_a_question_after_a_look_up_is_offered_on_that_row(chat):
    ask = chat(CRATES)
    offer = ask("who is the packer of C-2", "what did it score")
    assert ask(offer.options[0]).value == 88


def test_a_whole_question_after_a_look_up_is_answered(chat):
    assert chat(CRATES)("who is the packer of C-2", "total boxing cost").value == 105
