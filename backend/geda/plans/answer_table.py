"""A result's table as plain values."""

from geda.answers import AnswerTable
from geda.plans.formats import number_format
from geda_functions import Result
from geda_functions.engine import wording


def table_of(result: Result, most: int | None = None) -> AnswerTable | None:
    if result.table is None:
        return None
    frame = result.table.iloc[:most]
    columns = [[wording.plain(value) for value in frame[name].tolist()] for name in frame]
    return AnswerTable.model_construct(
        columns=[str(name) for name in frame],
        rows=[list(row) for row in zip(*columns, strict=True)],
        formats=[number_format(result.headings[name], frame[name]) for name in frame],
    )
