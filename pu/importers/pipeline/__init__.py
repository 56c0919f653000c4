"""The steps that every import takes, whatever its format."""
