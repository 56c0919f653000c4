"""Proving that an archive is intact."""
