"""Finding things again: ranking, associations, and the ways of reading."""
