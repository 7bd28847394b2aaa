"""Speed, memory and load. Run `python -m benchmarks` and `python -m benchmarks.soak` in the checkout."""
