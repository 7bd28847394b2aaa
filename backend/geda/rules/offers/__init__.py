"""Without a proof: the likeliest complete readings, each of which runs."""
