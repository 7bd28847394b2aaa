"""Each form puts one kind of request as function calls, or passes. The first that takes a request has it."""

from geda.planning.builtin.forms.analyses import (
    correlation,
    description,
    drivers,
    forecast,
    highlights,
    outliers,
)
from geda.planning.builtin.forms.charts import chart
from geda.planning.builtin.forms.comparisons import comparison
from geda.planning.builtin.forms.edits import new_column, new_sheet
from geda.planning.builtin.forms.questions import conversion, summary, unmatched
from geda.planning.builtin.forms.rows import rows
from geda.planning.builtin.forms.team import team_call
from geda.planning.builtin.forms.upkeep import assignment, cleaned_copy, data_check, reconciliation
from geda.planning.builtin.forms.yes_no import yes_or_no

FORMS = (
    team_call,
    assignment,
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
