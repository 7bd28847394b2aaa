"""Model-written code: the repair loop and the sandboxes."""
