"""Typed functions on formulas, one to a file."""
