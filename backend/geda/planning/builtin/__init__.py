"""The planner that needs no language model: passes turn mentions into a request, and a form turns that
into calls.
"""
