"""Claims, entities and follow-ups: writing and deciding on them, and reading them as they stood at any moment."""
