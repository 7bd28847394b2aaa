"""Each pass takes the mentions that it understands and adds them to the request. Their order matters."""

from geda.planning.builtin.passes.analyses import read_analyses
from geda.planning.builtin.passes.breakdowns import read_breakdowns
from geda.planning.builtin.passes.calculations import read_calculations
from geda.planning.builtin.passes.comparisons import read_comparisons
from geda.planning.builtin.passes.figures import read_figures
from geda.planning.builtin.passes.labels import read_labels
from geda.planning.builtin.passes.periods import read_periods
from geda.planning.builtin.passes.presentation import read_presentation
from geda.planning.builtin.passes.ranking import read_limits, read_ranking
from geda.planning.builtin.passes.shares import read_shares
from geda.planning.builtin.passes.subjects import read_subjects
from geda.planning.builtin.passes.tests import read_tests
from geda.planning.builtin.passes.values import read_values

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
