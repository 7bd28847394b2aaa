"""Each pass takes the mentions that it understands and adds them to the request. Their order matters."""

from geda.rules.passes.analyses import read_analyses
from geda.rules.passes.breakdowns import read_breakdowns
from geda.rules.passes.calculations import read_calculations
from geda.rules.passes.comparisons import read_comparisons
from geda.rules.passes.figures import read_figures
from geda.rules.passes.labels import read_labels
from geda.rules.passes.periods import read_periods
from geda.rules.passes.presentation import read_presentation
from geda.rules.passes.ranking import read_limits, read_ranking
from geda.rules.passes.shares import read_shares
from geda.rules.passes.subjects import read_subjects
from geda.rules.passes.tests import read_tests
from geda.rules.passes.values import read_values

PASSES = (
    read_analyses,
    read_presentation,
    read_calculations,
    read_labels,
    read_limits,
    read_periods,
    read_tests,
    read_comparisons,
    read_values,
    read_shares,
    read_breakdowns,
    read_figures,
    read_ranking,
    read_subjects,
)
