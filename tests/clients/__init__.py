"""Tests that drive real agent clients, offline, against a scripted model. `python3 -m tests.clients` runs them."""
