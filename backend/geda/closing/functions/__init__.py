"""Typed functions of the close, one to a file."""
