"""Ordering captures for a question."""
