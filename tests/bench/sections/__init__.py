"""One module a section. Each has `measure(bench)`, which yields rows, and is selected by its name."""
