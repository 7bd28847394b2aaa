"""Each form puts one kind of request as function calls, or passes. The first that takes a request has it."""

from geda.planning.builtin.forms.charts import chart
from geda.planning.builtin.forms.comparisons import comparison
from geda.planning.builtin.forms.edits import new_column, new_sheet
from geda.planning.builtin.forms.questions import conversion, rows, summary, unmatched
from geda.planning.builtin.forms.yes_no import yes_or_no

FORMS = (conversion, new_column, new_sheet, unmatched, yes_or_no, chart, comparison, rows, summary)
