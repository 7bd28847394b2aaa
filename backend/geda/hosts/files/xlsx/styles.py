"""What cell styles say of a value's meaning."""

from geda.hosts.files.details import Looks
from geda.hosts.files.xlsx.package import Element, Package

# The built-in formats that say something of it.
BUILT_IN = {
    "1": "0", "2": "0.00", "3": "#,##0", "4": "#,##0.00", "9": "0%", "10": "0.00%", "14": "yyyy-mm-dd",
    "15": "d-mmm-yy", "16": "d-mmm", "17": "mmm-yy", "22": "yyyy-mm-dd h:mm", "49": "@",
}  # fmt: skip


def read_looks(package: Package) -> Looks:
    roots = [package.xml(part) for part in package.linked(package.workbook, "styles")[:1]]

    def every(name: str) -> list[Element]:
        return [item for root in roots for item in root.iterfind(f"{{*}}{name}/*")]

    codes = BUILT_IN | {item.get("numFmtId"): item.get("formatCode") for item in every("numFmts")}
    strikes = enumerate(font.find("{*}strike") for font in every("fonts"))
    struck = {str(font) for font, on in strikes if on is not None and on.get("val") not in ("0", "false")}
    styles = list(enumerate(every("cellXfs")))
    return Looks(
        {
            n: code
            for n, style in styles
            if (code := codes.get(style.get("numFmtId"))) and code.lower() != "general"
        },
        {
            n: int(alignment.get("indent"))
            for n, style in styles
            for alignment in style.iterfind("{*}alignment[@indent]")
            if alignment.get("indent") != "0" and alignment.get("horizontal") != "right"
        },
        {n for n, style in styles if style.get("fontId") in struck},
    )
