"""Functions on tables, one to a file. A typed signature and a docstring are the whole definition."""
