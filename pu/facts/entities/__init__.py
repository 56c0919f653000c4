"""Entities: their names, links, mentions and pages."""
