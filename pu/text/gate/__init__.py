"""The capture gate: whether a prompt is worth keeping when nobody asked for it to be kept.

`word_kinds` looks each word up in the lists under words/, and `clauses` cuts a prompt into clauses and finds their
form. `clause_rules` weighs one clause, and `rules` gives the verdict on the whole prompt.
"""

from pu.text.gate.rules import CLOSE_READING, LIGHT, Verdict, judge

__all__ = ["CLOSE_READING", "LIGHT", "Verdict", "judge"]
