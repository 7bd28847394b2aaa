"""When no function fits: a model writes code, a sandbox runs it, and faults go back for repair."""
