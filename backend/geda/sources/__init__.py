"""Data from outside the workbooks: exchange rates and open data."""
