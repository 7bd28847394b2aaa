"""Scoring planners and models on case files."""
