"""Formulas that lead round in a circle, or out to another workbook."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import PureWindowsPath
from urllib.parse import unquote
from zipfile import BadZipFile, ZipFile

from geda.formulas.audit.contents import joined
from geda.formulas.audit.findings import Finding
from geda.formulas.circles import circles
from geda.formulas.graph import Area, Marks
from geda.formulas.model import Model
from geda.formulas.references import Target, in_other_file
from geda.sheets import Workbook
from geda_functions.engine import wording


def circular(model: Model) -> Iterator[Finding]:
    """The same circle in each period is one finding."""
    alike: dict[frozenset[object], list[list[Area]]] = defaultdict(list)
    for circle in circles(model.graph):
        shapes = frozenset(block.shape for spot in circle[:200] if (block := model.graph.block_at(spot)))
        alike[shapes].append([spot.area for spot in circle])
    for first, *more in alike.values():
        way = f" through {wording.listing(map(model.title, first[1:]), most=4)}" * (len(first) > 1)
        again = f" The same holds in {wording.counted(len(more), 'more place')}." * bool(more)
        areas = joined([first[0], *(own[0] for own in more)])
        yield Finding("Circular reference", areas, f"It depends on itself{way}.{again}")


def external(model: Model, errors: Marks) -> Iterator[Finding]:
    by_file: dict[str, list[Area]] = defaultdict(list)
    for block in (block for block in model.graph.blocks if block.outside):
        formulas = [
            block.linked,
            *(model.graph.linker.names[n][2] for n in block.names if n in model.graph.linker.names),
        ]
        sheets = [
            p.sheet or ""
            for f in formulas
            for p in f.pieces
            if isinstance(p, Target) and in_other_file(p.sheet)
        ]
        for file in dict.fromkeys(found[1] if (found := re.search(r"\[(.*)\]", s)) else s for s in sheets):
            by_file[file].append(Area(block.sheet, block.box))
    for file, areas in by_file.items():
        name, path = PureWindowsPath(_linked_file(model.book, file)).name, model.book.path
        if any(errors.of(*area).any() for area in areas):
            yield Finding("Broken link", joined(areas), f"Its link to {name} gives an error.")
        elif path and name != "another workbook" and not path.with_name(name).exists():
            reason = (
                f"It reads {name}, which is not in this workbook's folder, so it shows the values of "
                "the last update."
            )
            yield Finding("Link to another workbook", joined(areas), reason)
        else:
            reason = f"It reads {name}, and GEDA cannot tell whether its values are up to date."
            yield Finding("Link to another workbook", joined(areas), reason)


def _linked_file(book: Workbook, file: str) -> str:
    """A file numbers its links. Only the name is taken from it: a path could lead onto the network."""
    if not file.isdigit():
        return file
    try:
        with (
            ZipFile(book.path or "") as archive,
            archive.open(f"xl/externalLinks/_rels/externalLink{file}.xml.rels") as part,
        ):
            found = re.search(r'Target="([^"]*[^"/\\.:])"', part.read(100_000).decode(errors="replace"))
    except (OSError, KeyError, BadZipFile):
        found = None
    return unquote(found[1]).replace("\0", "") if found else "another workbook"
