"""Erasing records for good."""
