"""Email, from mbox and .eml files."""
