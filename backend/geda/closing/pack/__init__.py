"""Sheets that can be sent as they are: a budget report, a dashboard, or several answers."""
