"""A prompt to its mentions of columns, values, periods, numbers and currencies."""
