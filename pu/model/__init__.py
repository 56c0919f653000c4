"""Records, time and replay: plain data and pure functions."""
