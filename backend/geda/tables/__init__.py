"""Cell grids to tidy typed tables that remember their cells."""
