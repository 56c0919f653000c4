"""Ordering by time the captures that are on the topic, for a question about the present, an end or a beginning."""

from math import exp

from pu.recall.rank.weights import Signals

# A question's `time_order`. "present" is for one that is merely in the present tense, and has the mildest weights.
LATEST_FIRST = ("now", "last", "outcome", "present")
EARLIEST_FIRST = ("first",)

# A capture is as likely as not to be on the topic if its score is this far below the best.
_MARGIN = 2.0
_SHARPNESS = 2.0
AS_LIKELY_AS_NOT = 0.5
_FARTHEST = 20.0  # Keeps `exp` from overflowing.


def on_topic(score: float, best: float) -> float:
    """From 0 to 1, how surely a capture is on the topic, going by its score beside the best."""
    return 1 / (1 + exp(_SHARPNESS * min(best - score - _MARGIN, _FARTHEST)))


def signals(order: str, oldest_first: list[tuple[float, bool]]) -> list[Signals]:
    """The signals of captures that are each given as a score, and whether it is a plain statement.

    `behind` is the share of them that are nearer to the wanted end. `overtaken` is the chance that both this capture
    and one of those are on the topic. Only a plain statement overtakes another.
    """
    best = max((score for score, _ in oldest_first), default=0)
    from_wanted_end = oldest_first[::-1] if order in LATEST_FIRST else oldest_first
    found = []
    none_on_topic_yet = 1.0
    for place, (score, is_plain) in enumerate(from_wanted_end):
        sureness = on_topic(score, best)
        overtaken = (1 - none_on_topic_yet) * sureness
        found.append(
            {f"behind-{order}": place / len(oldest_first), f"overtaken-{order}": overtaken, "on-topic": sureness}
        )
        if is_plain:
            none_on_topic_yet *= 1 - sureness
    return found[::-1] if order in LATEST_FIRST else found
