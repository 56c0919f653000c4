"""The capture gate: whether a prompt is worth keeping when nobody asked for it to be kept."""

from pu.text.gate.rules import Verdict, judge

__all__ = ["Verdict", "judge"]
