"""Files of one shape are one dataset, whatever their language, and their names say which is which."""

import pytest

MONTHS = {
    "en": ["January", "February", "March"],
    "de": ["Januar", "Februar", "März"],
    "fr": ["Janvier", "Février", "Mars"],
    "es": ["Enero", "Febrero", "Marzo"],
}
FILES = {
    "D": ("de", ["Monat", "Material", "Verkaufte Einheiten", "Umsatz (Euro)"], 1),
    "E": ("es", ["Month", "Materail", "Units Sold", "Total Sales (€)"], 10),
    "F": ("fr", ["Mois", "Matériau", "Unités vendues", "Chiffre d'affaires (€)"], 100),
    "JP": ("en", ["Month", "Material", "Units Slod", "Total Sales ($)"], 1000),
}


def rows(code, extra=False):
    language, header, scale = FILES[code]
    body = [
        [month, material, n * size, n * size * scale * 3]
        for n, month in enumerate(MONTHS[language], 1)
        for material, size in (("Cork", 1), ("Jute", 2))
    ]
    return (
        [[*header, "Price per unit"], *([*row, row[3] / row[2]] for row in body)]
        if extra
        else [header, *body]
    )


@pytest.fixture
def sales(book):
    return [book(f"Sales data_{code}_2022.xlsx", Sheet1=rows(code)) for code in FILES]


@pytest.mark.parametrize(
    ("country", "total"), [("Germany", 54), ("Spain", 540), ("France", 5400), ("Japan", 54000)]
)
def test_iso_and_vehicle_codes_name_the_country(sales, ask, country, total):
    answer = ask(sales, f"total sales in {country} in 2022")
    assert answer.value == total
    assert len(answer.sources) == 1


def test_misspelt_and_foreign_headers_line_up(sales, ask):
    assert ask(sales, "units of jute sold in February 2022").value == 4 * 4


def test_amounts_in_two_currencies_are_never_added(sales, ask):
    assert ask(sales, "total sales in 2022").options == ["In EUR", "In USD"]
    converted = ask(sales, "total sales in 2022", "In EUR")
    assert converted.value == pytest.approx(5994 + 54000 / 1.118, rel=0.005)
    assert "Converted USD to EUR" in converted.notes[0]


def test_a_file_that_got_a_column_stays_in_the_stack(book, ask):
    files = [book(f"Sales data_{code}_2022.xlsx", Sheet1=rows(code, extra=code == "D")) for code in "DF"]
    assert ask(files, "total sales in 2022").value == 5454
    assert ask(files, "price per unit of cork in France").value == 300


def test_a_new_column_needs_one_file(sales, ask):
    assert "Spain" in ask(sales, "add a price per unit column").options
    (edit,) = ask(sales, "add a price per unit column", "Spain").edits
    assert (edit.workbook, edit.column, edit.values) == ("Sales data_E_2022.xlsx", "E", [30] * 6)


def test_a_year_that_some_files_lack_is_noted(book, ask):
    files = [book(f"Sales data_{name}.xlsx", Sheet1=rows(name[0])) for name in ("D_2021", "D_2022", "F_2022")]
    assert "2021 has Germany data only." in ask(files, "total sales in 2021").notes


def test_a_department_code_is_no_country(book, ask):
    files = [
        book(f"Spend_{code}.xlsx", Sheet1=[["Item", "Cost"], ["Desks", n], ["Pens", 1]])
        for n, code in enumerate(["HR", "IT"], 4)
    ]
    assert ask(files, "total cost in Italy").status == "unanswerable"
    assert ask(files, "cost for IT").value == 6


def test_a_copy_of_a_file_is_not_counted_twice(book, ask):
    table = [["Item", "Cost"], ["Desks", 4], ["Pens", 1]]
    assert (
        ask([book("Costs.xlsx", Sheet1=table), book("Costs (2).xlsx", Sheet1=table)], "total cost").status
        == "clarify"
    )


ORDERS = [
    ["Order", "Client ID", "Amount"],
    ["A1", "C1", 10],
    ["A2", "C2", 20],
    ["A3", "C1", 40],
    ["A4", "C9", 5],
]


def test_a_join_reports_keys_without_a_match(book, ask):
    clients = [["Client ID", "Area", "Limit"], ["C1", "Coast", 100], ["C2", "Hills", 50]]
    path = book("Book.xlsx", Orders=ORDERS, Clients=clients)
    answer = ask(path, "amount by area")
    assert answer.table.rows == [["Coast", 50], ["Hills", 20], ["(blank)", 5]]
    assert "No match in Clients for 1 row (Client ID: C9)." in answer.notes
    assert ask(path, "amount divided by limit for the Coast").value == 0.5


def test_a_key_with_two_values_is_refused(book, ask):
    clients = [["Client ID", "Area"], ["C1", "Coast"], ["C1", "Hills"], ["C2", "Hills"]]
    answer = ask(book("Book.xlsx", Orders=ORDERS, Clients=clients), "total amount for the Hills")
    assert answer.status == "unanswerable"
    assert "more than one Area for Client ID C1" in answer.text
