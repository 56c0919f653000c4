"""Answering a question with the captures that match it best."""

from typing import NamedTuple

from pu.model import limits
from pu.model.errors import UsageError
from pu.model.time import When
from pu.recall import bm25
from pu.store.postings import SPEAKER
from pu.store.view import View
from pu.text.passage import best_passage
from pu.text.tokenizer import query_terms

_WIDTH = 400


class Hit(NamedTuple):
    id: str
    ref: str | None
    speaker: str | None
    role: str
    at: When | None
    session: str | None
    text: str  # The matching passage, verbatim.
    start: int  # Where the passage begins in the capture, in characters.
    length: int  # Of the whole capture.
    marks: list[tuple[int, int]]  # The matching words, as ranges of `text`.
    score: float
    superseded: bool = False


class Answer(NamedTuple):
    question: str
    hits: list[Hit]


def ask(view: View, question: str, count: int, span: tuple[int, int] | None) -> Answer:
    if len(limits.encodable(question, "question")) > limits.QUESTION_BYTES:
        raise limits.over_limit("a question", limits.QUESTION_BYTES, "Ask with fewer words.")
    if not question.strip():
        raise UsageError("empty", "The question is empty.", "Give some words to look for.")
    lists = {key: view.postings(key) for term in query_terms(question) for key in (term, SPEAKER + term)}
    weights = {term: bm25.rarity(len(postings), view.count) for term, postings in lists.items() if postings}
    allowed = None
    if span:
        said, (low, high) = view.columns().at, span

        def allowed(position: int) -> bool:
            return low <= said[position] < high

    scores = dict(bm25.search(view, list(lists.values()), count or view.count, allowed))
    hits = []
    for capture in view.captures(scores):
        if capture.damaged:
            continue
        text = capture.text or capture.name or ""
        start, end, marks = best_passage(text, weights, _WIDTH)
        shifted = [(first - start, last - start) for first, last in marks]
        about = (capture.id, capture.ref, capture.speaker, capture.role, capture.at, capture.session)
        hits.append(Hit(*about, text[start:end], start, len(text), shifted, scores[capture.position]))
    return Answer(question, hits)
