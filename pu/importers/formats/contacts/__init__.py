"""Contacts, as vCard or CSV."""
