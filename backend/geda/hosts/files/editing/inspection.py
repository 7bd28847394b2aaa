"""What a file's sheet holds beyond its cells."""

from geda.answers import steps as s
from geda.answers.looks import Look
from geda.edits import cells
from geda.edits.host import Features
from geda.hosts.files.editing import drawings, notes, pivots, rules, xml
from geda.hosts.files.editing.cells import width_of
from geda.hosts.files.editing.document import Document
from geda.sheets import Box, Position

_PLAIN = Look()


def features(document: Document, sheet: str) -> Features:
    page = document.page(sheet)
    root, drawn = page.root, list(drawings.drawings_of(document, sheet))
    view = root.find("{*}sheetViews/{*}sheetView")
    pane = root.find("{*}sheetViews/*/{*}pane")
    split = dict(pane.attrib) if pane is not None and pane.get("state", "").startswith("frozen") else {}
    owners = (root, *map(document.tree, document.linked(page.part, "table")))
    return Features(
        protected=xml.is_on(root.find("{*}sheetProtection"), "sheet"),
        structure_protected=xml.is_on(document.book.find("{*}workbookProtection"), "lockStructure"),
        frozen=(int(float(split.get("ySplit", 0))), int(float(split.get("xSplit", 0)))),
        gridlines=xml.is_on(view, "showGridLines", default=True),
        widths={at: width_of(own) for at, own in page.columns().items() if at < 1_000},
        filters=[rules.filter_of(sheet, own) for owner in owners for own in owner.iterfind("{*}autoFilter")],
        rules=list(rules.rules_of(document, sheet)),
        validations=list(rules.validations_of(sheet, root)),
        charts=[own for own in drawn if isinstance(own, s.AddChart)],
        pictures=[own for own in drawn if isinstance(own, s.AddPicture)],
        pivots=list(pivots.pivots_of(document, sheet)),
        comments=notes.comments(document, page),
    )


def looks(document: Document, sheet: str, box: Box) -> dict[Position, Look]:
    page = document.page(sheet)
    styles = {at: page.style(at) for at in cells.positions(box)}
    marked = {
        style: look for style in set(styles.values()) if (look := document.styles.look(style)) != _PLAIN
    }
    return {at: marked[style] for at, style in styles.items() if style in marked}
