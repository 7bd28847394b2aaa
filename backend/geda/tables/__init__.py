"""Cell grids to tidy typed tables that remember their cells."""

from geda.tables.find import Follower, find_tables

__all__ = ["Follower", "find_tables"]
