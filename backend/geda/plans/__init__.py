"""Plans: named steps, their check, how they run, and the answer that they give."""
