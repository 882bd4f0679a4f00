"""Benchmarks of speed and memory, each against a peer in the same run. See docs/benchmarks.md for the results."""
