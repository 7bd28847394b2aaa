"""Cell grids to tidy typed tables that remember their cells."""

from geda.tables.find import find_tables

__all__ = ["find_tables"]
