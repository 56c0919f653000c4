"""The hook that a client runs on each prompt."""
