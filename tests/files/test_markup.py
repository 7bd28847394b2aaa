from io import BytesIO

from geda.hosts.files.xlsx import markup


def test_a_usual_sheet_is_not_respelled_wherever_the_look_at_its_start_ends(monkeypatch):
    monkeypatch.setattr(markup, "_Respeller", None)
    row = b'<row r="1"><c r="A1"><v>1</v></c></row>'
    for padding in range(len(row)):
        sheet = b"<worksheet>" + b" " * padding + row * 10_000
        assert b"".join(markup.chunks(BytesIO(sheet))) == sheet
