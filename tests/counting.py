"""Measuring work by counting, which unlike timing gives the same result on any machine."""

import sys


def calls(job):
    """How many functions `job` calls, those in C included."""
    count = 0

    def note(frame, event, argument):
        nonlocal count
        count += event in ("call", "c_call")

    sys.setprofile(note)
    try:
        job()
    finally:
        sys.setprofile(None)
    return count
