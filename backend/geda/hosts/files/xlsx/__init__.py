"""The inside of xlsx and xlsm files: what calamine does not tell, and edits that touch nothing else."""
