"""`geda eval`: models and planners, scored on files of cases."""
