"""Adding the add-in to Excel, removing it, and checking the set-up."""
