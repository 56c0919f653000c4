"""The capture gate: whether a prompt is worth keeping when nobody asked for it to be kept."""

from typing import NamedTuple


class Verdict(NamedTuple):
    tier: str  # full, footprint or skip
    reasons: tuple[str, ...]


def judge(text: str) -> Verdict:
    """When unsure, keep."""
    return Verdict("full", ("unsure",)) if text.strip() else Verdict("skip", ("empty",))
