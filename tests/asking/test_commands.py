"""geda ask, batch, tables and memory, as a user runs them."""

import json
import subprocess
import sys

import openpyxl
import pytest

STOCK = [["Stock list"], [], ["Part", "Qty", "Price"], ["Bolt", 4, 2.5], ["Nut", 10, 0.5]]


def geda(*arguments):
    command = [sys.executable, "-c", "from geda.cli import main; main()", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True)


def test_ask_writes_only_to_out(book, tmp_path):
    path = book("Parts.xlsx", Parts=STOCK)
    before = path.read_bytes()
    done = geda(
        "ask",
        path,
        "-p",
        "add a column Worth = qty times price",
        "-p",
        "total worth",
        "--json",
        "--out",
        tmp_path / "out",
    )
    assert json.loads(done.stdout)["value"] == 15
    assert path.read_bytes() == before
    copy = openpyxl.load_workbook(next((tmp_path / "out").glob("*.xlsx")), data_only=True)
    assert [cell.value for cell in copy["Parts"]["D"][2:]] == ["Worth", 10, 5]


@pytest.mark.parametrize(
    ("name", "prompt", "said"), [("missing.xlsx", "total qty", "missing.xlsx"), ("Parts.xlsx", " ", "empty")]
)
def test_bad_input_gets_one_sentence(book, tmp_path, name, prompt, said):
    book("Parts.xlsx", Parts=STOCK)
    done = geda("ask", tmp_path / name, "-p", prompt)
    assert done.returncode == 1
    assert said in done.stderr
    assert len(done.stderr.strip().splitlines()) == 1


def test_batch_goes_on_after_an_error_and_learns_nothing(book, tmp_path):
    files = [str(book("Parts.xlsx", Parts=STOCK))]
    requests = [
        {"id": "a", "files": ["missing.xlsx"], "turns": ["total qty"]},
        {"id": "b", "files": files, "turns": ["heap means Qty", "total heap"]},
        {"id": "c", "files": files, "turns": ["total heap"]},
    ]
    (tmp_path / "requests.jsonl").write_text("\n".join(["{", *map(json.dumps, requests)]), encoding="utf-8")
    answers = [json.loads(line) for line in geda("batch", tmp_path / "requests.jsonl").stdout.splitlines()]
    assert [(answer["id"], answer["status"], answer["value"]) for answer in answers] == [
        (None, "error", None),
        ("a", "error", None),
        ("b", "answered", 14),
        ("c", "clarify", None),
    ]


def test_tables_shows_the_guess_and_takes_a_correction(book, home):
    path = book("Stock_NL_2024.xlsx", Parts=STOCK)
    (table,) = json.loads(geda("tables", path, "--json").stdout)
    assert [table[key] for key in ("range", "kind", "country", "first_year")] == [
        "A3:C5",
        "inventory",
        "NL",
        2024,
    ]
    assert list(home.glob(f"cache/metadata-*/{table['checksum']}.json"))
    assert "Parts!A3:B4" in geda("tables", path, "--use", "Parts!A3:B4").stdout
    assert json.loads(geda("ask", path, "-p", "total qty", "--json").stdout)["value"] == 4


def test_memory_lists_and_deletes(book):
    geda("ask", book("Parts.xlsx", Parts=STOCK), "-p", "heap means Qty")
    assert geda("memory").stdout == "heap: Qty\n"
    assert geda("memory", "--forget", "heap").stdout == ""
