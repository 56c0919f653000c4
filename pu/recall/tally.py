"""What an answer's total means, in the words that the terminal and an agent are both given."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pu.recall.ask import Answer


def lists_a_period(answer: Answer) -> bool:
    """Whether the hits are a period's notes in order. If it has none, those near it are ranked, and so have scores."""
    return answer.intent == "period" and bool(answer.hits) and not any(hit.score for hit in answer.hits)


def caveat(answer: Answer) -> str:
    """What must be said before hits that are not what was asked for; else empty."""
    if not answer.hits or lists_a_period(answer):
        return ""
    if answer.intent == "period":
        return "No note is from that period; nearest to it"
    return "No note has these words; nearest in meaning" if all(hit.weak for hit in answer.hits) else ""


def summary(answer: Answer, shown: int) -> str:
    """The total, if not all of it is shown or the question asks for it; else empty."""
    notes = "1 note" if answer.total == 1 else f"{answer.total:,} notes"
    counted = f"{shown:,} of {notes}" if shown < answer.total else notes
    if lists_a_period(answer):
        return f"{counted} from that period, oldest first."
    if answer.intent == "all" and answer.total:
        # A total above the number of hits counts only the notes that tell of the whole topic.
        weak = sum(hit.weak for hit in answer.hits) if answer.total == len(answer.hits) else 0
        near = f" ({weak:,} only near in meaning)" if weak else ""
        return f"{counted}{near}. This counts notes, not events."
    return f"{counted}." if shown < answer.total else ""
