"""The formats, errors and hidden rows of an Excel 97-2003 workbook."""

from io import StringIO

from geda.hosts.files.details import SAMPLE_CELLS, Details, Looks
from geda.progress import Progress
from geda.sheets import CellError


def details(data: bytes, progress: Progress) -> dict[str, Details]:
    import xlrd

    try:
        book = xlrd.open_workbook(
            file_contents=data,
            formatting_info=True,
            on_demand=True,
            ragged_rows=True,
            ignore_workbook_corruption=True,
            logfile=StringIO(),
        )
        styles = list(enumerate(book.xf_list))
        codes = {number: book.format_map.get(style.format_key) for number, style in styles}
        looks = Looks(
            {
                n: code.format_str
                for n, code in codes.items()
                if code and code.format_str not in (None, "General")
            },
            {
                n: s.alignment.indent_level
                for n, s in styles
                if s.alignment.indent_level and s.alignment.hor_align != 3
            },
            {n for n, style in styles if book.font_list[style.font_index].struck_out},
        )
        found = {}
        for name in book.sheet_names():
            sheet, seen = book.sheet_by_name(name), 0
            own = found[name] = Details(date1904=book.datemode == 1)
            own.hidden_rows = {row for row, about in sheet.rowinfo_map.items() if about.hidden}
            for row in range(sheet.nrows):
                progress.check()
                for column, kind in enumerate(sheet.row_types(row)):
                    if kind in (xlrd.XL_CELL_EMPTY, xlrd.XL_CELL_BLANK):
                        continue
                    style, seen = sheet.cell_xf_index(row, column), seen + 1
                    if seen <= SAMPLE_CELLS or style in looks.everywhere:
                        looks.note(own, (row, column), style)
                    if kind == xlrd.XL_CELL_ERROR:
                        code = xlrd.error_text_from_code.get(sheet.cell_value(row, column), "#N/A")
                        own.errors[row, column] = CellError(code)
            book.unload_sheet(name)
        return found
    except (xlrd.XLRDError, xlrd.compdoc.CompDocError, AssertionError) as error:
        raise ValueError(error) from error
