"""Deriving people, facts, events and follow-ups from what was captured."""
