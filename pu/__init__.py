"""A memory for one person and their AI agents."""

__version__ = "0.1.0"
