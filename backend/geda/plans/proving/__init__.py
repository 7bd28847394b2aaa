"""Excel formulas that give an answer's figure, or a new column's values, from the source cells.

Whatever Excel would read differently than GEDA did raises `Inexpressible`: no formula beats a wrong one.
"""
