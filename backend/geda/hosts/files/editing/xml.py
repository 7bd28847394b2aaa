"""Elements in the namespace of their parent, and in the order that the file format demands."""

import re
from collections.abc import Sequence

from lxml import etree

from geda.hosts.files.xlsx.package import Element

MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
DRAWING = "http://schemas.openxmlformats.org/drawingml/2006"

_UNWRITABLE = re.compile(r"_(?=x[0-9A-Fa-f]{4}_)|[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")
_ORDERS = {
    "worksheet": """sheetPr dimension sheetViews sheetFormatPr cols sheetData sheetCalcPr sheetProtection
        protectedRanges scenarios autoFilter sortState dataConsolidate customSheetViews mergeCells phoneticPr
        conditionalFormatting dataValidations hyperlinks printOptions pageMargins pageSetup headerFooter
        rowBreaks colBreaks customProperties cellWatches ignoredErrors smartTags drawing legacyDrawing
        legacyDrawingHF drawingHF picture oleObjects controls webPublishItems tableParts extLst""",
    "workbook": """fileVersion fileSharing workbookPr workbookProtection bookViews sheets functionGroups
        externalReferences definedNames calcPr oleSize customWorkbookViews pivotCaches smartTagPr
        smartTagTypes webPublishing fileRecoveryPr webPublishObjects extLst""",
    "sheetPr": "tabColor outlinePr pageSetUpPr",
    "sheetView": "pane selection pivotSelection extLst",
    "headerFooter": "oddHeader oddFooter evenHeader evenFooter firstHeader firstFooter",
    "styleSheet": (
        "numFmts fonts fills borders cellStyleXfs cellXfs cellStyles dxfs tableStyles colors extLst"
    ),
    "font": "b i strike condense extend outline shadow u vertAlign sz color name family charset scheme",
    "border": "start end left right top bottom diagonal vertical horizontal",
    "xf": "alignment protection extLst",
    "table": "autoFilter sortState tableColumns tableStyleInfo extLst",
    "tableColumn": "calculatedColumnFormula totalsRowFormula xmlColumnPr extLst",
    "chart": """title autoTitleDeleted pivotFmts view3D floor sideWall backWall plotArea legend plotVisOnly
        dispBlanksAs showDLblsOverMax extLst""",
    "chartSpace": (
        "date1904 lang roundedCorners AlternateContent style clrMapOvr pivotSource protection chart"
    ),
    "legend": "legendPos legendEntry layout overlay spPr txPr extLst",
    "ser": """idx order tx spPr invertIfNegative pictureOptions marker explosion dPt dLbls trendline errBars
        cat val xVal yVal smooth shape bubbleSize bubble3D extLst""",
    "scaling": "logBase orientation max min extLst",
    "marker": "symbol size spPr extLst",
    **dict.fromkeys(
        ("catAx", "valAx", "dateAx"),
        """axId scaling delete axPos majorGridlines minorGridlines title numFmt majorTickMark minorTickMark
        tickLblPos spPr txPr crossAx crosses crossesAt""",
    ),
}


def encoded(text: str) -> str:
    """With the format's own escape for what XML cannot hold."""
    return _UNWRITABLE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)


def decoded(text: str) -> str:
    return re.sub(r"_x([0-9A-Fa-f]{4})_", lambda match: chr(int(match[1], 16)), text)


def tag(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def parsed(markup: bytes | str) -> Element:
    # Excel's own VML has unclosed tags.
    return etree.fromstring(markup, etree.XMLParser(resolve_entities=False, recover=True, huge_tree=True))


def update(element: Element, /, **attributes: object) -> Element:
    """None removes an attribute, and true and false are 1 and 0."""
    for name, value in attributes.items():
        if value is None:
            element.attrib.pop(name, None)
        elif isinstance(value, bool | float):
            element.set(name, f"{value:.15g}")
        else:
            element.set(name, encoded(str(value)))
    return element


def add(parent: Element, name: str, content: str | None = None, /, **attributes: object) -> Element:
    element = update(etree.SubElement(parent, etree.QName(etree.QName(parent).namespace, name)), **attributes)
    element.text = None if content is None else encoded(content)
    order: Sequence[str] = _ORDERS.get(tag(parent), "").split()
    if name in order:
        earlier = order[: order.index(name) + 1]
        places = [at for at, other in enumerate(parent[:-1]) if tag(other) in earlier]
        parent.insert(places[-1] + 1 if places else 0, element)
    return element


def child(parent: Element, *path: str) -> Element:
    """Made where it is missing."""
    for name in path:
        found = parent.find(f"{{*}}{name}")
        parent = add(parent, name) if found is None else found
    return parent


def put(parent: Element, name: str, content: str | None = None, /, **attributes: object) -> Element:
    """In place of any that there is."""
    remove(*parent.findall(f"{{*}}{name}"))
    return add(parent, name, content, **attributes)


def remove(*elements: Element) -> None:
    for element in elements:
        if element is not None and element.getparent() is not None:
            element.getparent().remove(element)


def is_on(element: Element, name: str, default: bool = False) -> bool:
    value = None if element is None else element.get(name)
    return default if value is None else value in ("1", "true")


def link_id(element: Element) -> str | None:
    return next((value for key, value in element.items() if key.endswith(("}id", "}embed"))), None)


def tidy(root: Element, *lists: str) -> None:
    """Excel refuses an empty list, and a count that is off."""
    for element in [own for name in lists for own in root.iter(f"{{*}}{name}")]:
        if not len(element):
            remove(element)
        elif "count" in element.attrib:
            update(element, count=len(element))
