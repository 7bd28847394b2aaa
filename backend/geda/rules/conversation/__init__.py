"""What a prompt takes from those before it, and what GEDA learns."""
