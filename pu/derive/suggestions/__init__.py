"""Suggestions: what the rules find in captures, less what is known or settled. They are computed, never stored.

`reading` turns one capture into suggestions, `listing` chooses those that wait, and `decisions` settles them.
"""
