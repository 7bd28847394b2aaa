"""Typed functions that need the backend: on raw cells, on open data and on earlier results."""
