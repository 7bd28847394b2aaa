"""Carrying out steps in the harness's workbook, as the desk has the live host do."""

from geda.answers import steps as s


class Jobs:
    def __init__(self, book):
        self.book, self.id, self.host = book, book.id, book.excel.backend.state.live
        self.ways_back = []

    def run(self, *steps):
        self.book.addin("settled")
        kept = []
        try:
            self.host.carry_out(self.id, steps, kept.append)
        finally:
            self.book.excel.check_calls()
        self.ways_back.append(kept[-1])

    def undo(self):
        self.book.addin("settled")
        try:
            self.host.take_back(self.id, self.ways_back.pop())
        finally:
            self.book.excel.check_calls()

    def features(self, sheet="Sales"):
        self.book.addin("settled")
        return self.host.features(self.id, sheet)


def write(sheet="Sales", **cells):
    """Like B2=5. A text that begins with = is a formula."""
    entries = {
        s.Box.parse(address)[:2]: s.Formula(entry) if str(entry).startswith("=") else entry
        for address, entry in cells.items()
    }
    return s.Write.of(sheet, entries)


def differences(one, other, path=""):
    """Where two states differ, in few words."""
    if isinstance(one, dict) and isinstance(other, dict):
        keys = dict.fromkeys([*one, *other])
        return [line for key in keys for line in differences(one.get(key), other.get(key), f"{path}/{key}")]
    if (
        isinstance(one, list)
        and isinstance(other, list)
        and len(one) == len(other)
        and dict in map(type, one)
    ):
        return differences(dict(enumerate(one)), dict(enumerate(other)), path)
    return [] if one == other else [f"{path}: {one} → {other}"[:400]]
