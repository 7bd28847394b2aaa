"""Typed functions that propose a change, one to a file."""
