"""Mentions to a checked plan of function calls."""
