"""Writing the archive out in other formats."""
