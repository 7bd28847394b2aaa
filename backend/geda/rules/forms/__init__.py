"""Each form puts one kind of request as function calls, or passes. The first that takes a request has it."""

from geda.rules.forms.analyses import (
    correlation,
    description,
    drivers,
    forecast,
    highlights,
    outliers,
)
from geda.rules.forms.charts import chart
from geda.rules.forms.comparisons import comparison
from geda.rules.forms.edits import new_column, new_sheet
from geda.rules.forms.questions import conversion, summary, unmatched
from geda.rules.forms.rows import rows
from geda.rules.forms.upkeep import cleaned_copy, data_check, reconciliation
from geda.rules.forms.yes_no import yes_or_no

FORMS = (
    cleaned_copy,
    data_check,
    reconciliation,
    description,
    correlation,
    outliers,
    forecast,
    drivers,
    highlights,
    conversion,
    new_column,
    new_sheet,
    unmatched,
    yes_or_no,
    chart,
    comparison,
    rows,
    summary,
)
