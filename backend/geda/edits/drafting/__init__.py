"""What steps do to a workbook in memory: to its cells, its looks and what else its sheets hold."""
