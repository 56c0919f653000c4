"""Bringing in the records of another computer's archive."""
