"""Keeping an archive whole."""
