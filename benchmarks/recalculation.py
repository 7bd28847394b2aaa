"""How many of a folder's workbooks GEDA can recalculate: python -m benchmarks.recalculation FOLDER.

The workbooks must have been saved by Excel. Each is calculated twice: with the check against its stored
values, as after an edit, and as if every formula were new. Either way, any value that is given must be the
stored one.
"""

import argparse
import sys
from collections import Counter
from pathlib import Path

from geda.errors import GedaError
from geda.formulas import functions_of_excel as excel
from geda.formulas.engines import office
from geda.formulas.engines.job import session
from geda.formulas.graph import Graph
from geda.formulas.recalculation import checkable
from geda.formulas.trust import Past, address, judged
from geda.formulas.values import alike
from geda.hosts.files.reading import read_workbook
from geda.sheets import UNCALCULATED


def main() -> int:
    parser = argparse.ArgumentParser("python -m benchmarks.recalculation", description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--without-libreoffice", action="store_true")
    options = parser.parse_args()
    thorough = not options.without_libreoffice and office.program() is not None
    counts = Counter[str]()
    for path in sorted(options.folder.rglob("*.xlsx")):
        try:
            graph = Graph(read_workbook(path))
        except GedaError as error:
            print(error, file=sys.stderr)
            continue
        if not graph.blocks:
            continue
        counts["workbooks with formulas"] += 1
        dated = graph.where(lambda block: block.functions & excel.CLOCK)
        dated |= graph.downstream(dated.areas())  # their stored values are of another day
        for way, checked in (
            ("checked", checkable(graph, graph.formulas - dated)),
            ("as new", graph.marks()),
        ):
            with session(thorough) as own:
                verdict = judged(graph, graph.formulas, Past(graph, checked), own)
            stored = {spot: graph.book.sheets[spot.sheet].cell(*spot[1:]) for spot in verdict.values}
            differing = [
                spot
                for spot, value in verdict.values.items()
                if UNCALCULATED not in (value, stored[spot])
                and not alike(value, stored[spot])
                and spot not in dated
            ]
            counts[f"{way}: every formula calculated"] += not verdict.causes
            counts[f"{way}: with a value that differs from the stored one"] += bool(differing)
            for spot, reason in [*list(verdict.causes.items())[:1], *((s, "DIFFERS") for s in differing[:1])]:
                print(f"{path.name}, {way}: {address(graph.book, spot)}: {reason}", file=sys.stderr)
    for name, count in counts.items():
        print(f"{name}: {count} ({count / counts['workbooks with formulas']:.1%})")
    return 0


if __name__ == "__main__":
    sys.exit(main())
