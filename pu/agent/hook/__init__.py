"""The hook that a client runs when a session starts, on each prompt, and when the agent stops."""
