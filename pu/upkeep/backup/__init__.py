"""Snapshots, and restoring or repairing from them."""
