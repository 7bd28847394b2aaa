"""From edits to cells: preview, check, write, undo."""
