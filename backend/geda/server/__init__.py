"""The local backend: its guard, its public routes, and those of the pane and the workbooks."""
