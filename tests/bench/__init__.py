"""The benchmark. Run `python3 -m tests.bench` in the checkout; docs/benchmarks.md gives the method."""
