"""Adding pu to a client's configuration, and removing it."""
