"""The cells that an order is about."""

from geda.edits import cells
from geda.rules.orders import words
from geda.rules.orders.order import Order
from geda.sheets import cell_address


def take_target(order: Order) -> str | None:
    """The cells that the order is about."""
    block, sheet = order.block, order.sheet
    if order.take(words.SELECTION):
        return "" if order.links.bench.scene.selected() else None
    if order.take(
        rf"(?:{words.HEADER}|titles|title cells|labels)\W+(?:(?:in|on) )?row {block.box.top + 1}\)?"
    ):
        return f"{order.table}[#Headers]"
    if found := order.take_address() or order.take_lines():
        return found
    if order.take(r"(?:grand )?totals? (?:row|line)|(?:last|bottom) row"):
        return f"{sheet}!{block.box._replace(top=block.box.bottom).address}"
    if end := order.take(rf"(?P<which>first|last|left-?most|right-?most) {words.COLUMN}"):
        return order.cells(block.box.left if end["which"].lower()[:2] in ("fi", "le") else block.box.right)
    if header := order.take(words.HEADER):
        order.is_sure &= block.box.top == 0 or "head" in header[0].lower() or "column" in header[0].lower()
        if columns := order.take_columns():
            return f"{sheet}!" + ",".join(cell_address(block.box.top, column) for column in columns)
        order.allow("row column")
        return f"{order.table}[#Headers]"
    if columns := order.take_columns():
        return order.cells(*columns)
    above = (
        list(cells.filled(block.sheet, block.box._replace(top=0, bottom=block.box.top - 1)))
        if block.box.top
        else []
    )
    if len(above) == 1 and order.take("title"):
        return f"{sheet}!{cell_address(*above[0])}"
    if (
        order.take(
            r"everything|table|data|all (?:the |of the )?(?:cells|columns)|every (?:cell|column)"
            rf"|columns|{words.SHEET}|<sheet>"
        )
        or order.names_sheet
    ):
        return f"{order.table}[#All]"
    return None
