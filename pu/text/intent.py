"""Reads a question as an intent and a topic. The phrases that frame questions are in intent.txt."""

from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from pu.model.package_data import read_word_lists
from pu.text.lexicon.stopwords import STOP
from pu.text.words import Markers, Word, words

if TYPE_CHECKING:
    from typing import Literal

    Intent = Literal["now", "last", "first", "all", "who", "outcome", "period"]

# Where a question has the frames of several intents, the one that comes first here decides.
_INTENTS: "tuple[Intent, ...]" = ("first", "last", "all", "now", "outcome", "who")
# A longer question describes the occasion that it means. "Last" or 最近 in it is part of the description.
_TIME_INTENTS, _LONGEST_WITH_TIME_INTENT = ("first", "last", "now", "outcome"), 10
_ANSWER_KINDS = ("amount", "time", "number", "reason")
_PRESENT_VERBS = frozenset(("do", "does", "am", "is", "are"))
_PAST_VERBS = frozenset(("did", "was", "were", "had", "used"))
_PAST_IN_CHINESE = ("以前", "之前", "原来", "当时", "那时", "曾经", "过", "了")
_QUESTION_WORDS = frozenset(("what", "where", "which", "how", "i", "my", "we", "our", "do", "does", "did", "is", "am"))
_QUESTION_MARKS = ("?", "？", "我", "吗", "哪", "谁", "什么", "怎么", "几")
_OPENING_WORDS = 3  # "Which video games": the noun stands within so many words of "which".


class Framing(NamedTuple):
    intent: str | None  # Any Intent but "period", which takes a date as well.
    topic: str  # The question with its frames blanked, so that offsets are kept.
    answer_kind: str | None  # "amount", "time", "number" or "reason".
    is_question: bool  # It has a frame, a question word, a question mark or "my", and so is not mere keywords.
    is_past: bool


@cache
def _frames() -> Markers:
    return Markers(read_word_lists(__package__, "intent.txt"))


def _asks_for_several(row: list[Word]) -> bool:
    """Whether a question opens as "which books have I…" does: with a plural, then a verb."""
    forms = [word.form for word in row]
    opening = 1 if forms[:1] in (["what"], ["which"]) else 2 if forms[:2] == ["how", "many"] else 0
    for place in range(opening, min(opening + _OPENING_WORDS, len(row) - 1)) if opening else ():
        word = row[place]
        is_plural = word.form.endswith("s") and not word.form.endswith(("ss", "us", "is")) and word.form != word.stem
        if is_plural and forms[place + 1] in ("have", "has", "did", "do", "does", "are", "were", "i"):
            return True
    return False


def _size(row: list[Word]) -> float:
    """How many words there are, other than grammar. Two Chinese characters count as one."""
    return sum(0.5 if word.unspaced else 1 for word in row if word.stem not in STOP)


def _has_question_word(row: list[Word], text: str) -> bool:
    return any(word.form in _QUESTION_WORDS for word in row) or any(mark in text for mark in _QUESTION_MARKS)


def _is_past_in_chinese(row: list[Word], text: str) -> bool:
    """A closing 的, as in 什么时候来的, asks about something that is over."""
    return any(marker in text for marker in _PAST_IN_CHINESE) or any(word.form == "的" for word in row[-1:])


def _is_past(row: list[Word], text: str) -> bool:
    tenses = [word.form for word in row if word.form in _PRESENT_VERBS or word.form in _PAST_VERBS]
    return tenses[0] in _PAST_VERBS if tenses else _is_past_in_chinese(row, text)


def read(question: str) -> Framing:
    row = words(question)
    frames = [frame for frame in _frames().find(row) if frame.label != "topic"]
    if _size(row) > _LONGEST_WITH_TIME_INTENT:
        frames = [frame for frame in frames if frame.label not in _TIME_INTENTS]
    labels = {frame.label for frame in frames}
    if _asks_for_several(row):
        labels.add("all")
    if row and row[0].form in ("did", "has"):  # "Did the parcel come?"
        labels.add("outcome")
    if "all" in labels and "now" in labels:  # "Which pets do we have now" is about the present.
        labels.remove("all")
    topic = question
    for frame in frames:
        start, end = row[frame.first].start, row[frame.stop - 1].end
        topic = topic[:start] + " " * (end - start) + topic[end:]
    return Framing(
        intent=next((intent for intent in _INTENTS if intent in labels), None),
        topic=topic,
        answer_kind=next((kind for kind in _ANSWER_KINDS if kind in labels), None),
        is_question=bool(frames) or _has_question_word(row, question),
        is_past=_is_past(row, question),
    )
