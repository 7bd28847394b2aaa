"""Editing an xlsx file in place: only the parts that a job touches are written again."""
