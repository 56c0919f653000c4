"""Finding what looks wrong in a sound archive."""
