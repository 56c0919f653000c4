"""Reads "lately" as a period, in a question that asks nothing else: "what have I been up to lately"."""

from pu.text import intent
from pu.text.lexicon.stopwords import STOP
from pu.text.tokenizer import query_terms

DAYS = 30  # How far back it reaches.


def is_all_that_is_asked(question: str, start: int, end: int) -> bool:
    """Whether a question has no topic and no intent beside the word from `start` to `end`."""
    rest = intent.read(f"{question[:start]} {question[end:]}")
    return rest.intent is None and rest.answer_kind is None and STOP.issuperset(query_terms(rest.topic))
