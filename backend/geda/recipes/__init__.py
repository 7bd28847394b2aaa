"""Finished jobs, saved to be run on the next files with no model."""
