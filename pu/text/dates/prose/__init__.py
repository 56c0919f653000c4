"""Dates inside running text, in English and Chinese."""
