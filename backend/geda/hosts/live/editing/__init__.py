"""Carrying out a job's steps in an open workbook, and taking them back. geda/edits/ does all the rest."""
