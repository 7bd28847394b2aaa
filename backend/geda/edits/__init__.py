"""Operations, their checks, preview and undo history: once, for every host."""
