"""Bringing files of messages in."""
