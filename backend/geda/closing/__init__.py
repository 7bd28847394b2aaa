"""The month-end close: statements, variances, reconciliations and the pack."""
