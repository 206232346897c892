"""One module for each benchmark, with a `run(report)` function."""
