"""Writing, deciding and presenting claims."""
