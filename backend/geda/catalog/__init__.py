"""What the tables are about, how they stack and join, and the index of their names and values."""
