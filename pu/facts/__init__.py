"""Claims, entities and follow-ups: writing them through the gate, and reading them at any moment."""
