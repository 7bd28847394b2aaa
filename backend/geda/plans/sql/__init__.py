"""A query as a step of a plan: the tables that it reads, the checks on its data, and its result."""
