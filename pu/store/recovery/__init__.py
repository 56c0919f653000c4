"""Finishing a forget or a restore that was cut off, and reading past damage."""
