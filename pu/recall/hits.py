"""Captures and claims in the compact form that reads give them."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from pu.facts.state import FactState
from pu.model.claims import ClaimState
from pu.model.records import Capture
from pu.model.time import When
from pu.store.index.view import View
from pu.text.passage import best_passage
from pu.text.tokenizer import terms

WIDTH = 400  # Of a passage, in characters.
_LONGEST_WORD = 16  # How far an end of a shortened passage may move to reach a space.
_MOST_MARKS = 200
_MOST_TAGS = 12
_TITLE_WIDTH, _TAG_WIDTH = 160, 40
_MOST_FLAGS = 5
_MOST_WAITING = 3


class Turn(NamedTuple):
    """A message beside a hit."""

    id: str
    speaker: str | None
    role: str
    text: str
    before: bool


class Matched(NamedTuple):
    """Why a hit answers some words of a question."""

    asked: str
    found: str  # As the capture has it.
    relation: str  # Such as "own", "same", "member", "change" or "cue"; docs/lexicon.md lists them.
    concept: str | None  # Of the lexicon, that joins the two.
    in_cue: bool = False  # `found` is a cue that a model gave the capture, and is nobody's words.


class Hit(NamedTuple):
    id: str
    ref: str | None
    speaker: str | None
    role: str
    at: When | None
    session: str | None
    text: str  # A passage of the capture, verbatim and checked against its hash.
    start: int  # Where the passage begins in the capture, in characters.
    length: int  # Of the whole capture.
    marks: list[tuple[int, int]]  # The matching words, as ranges of `text`.
    score: float = 0
    superseded: bool = False  # A claim that rests on it has been replaced, or it has been corrected.
    current: str | None = None  # What holds instead.
    relayed: bool = False
    signals: dict[str, float] | None = None  # Each signal's part of the score, if asked for.
    turns: list[Turn] | None = None  # The messages around it, in a deep read.
    weak: bool = (
        False  # It has no word of the question nor a near one, but only related words or a name of a better hit.
    )
    earlier: bool = False  # The question asks what holds now or was last, and the first hit is a later statement.
    matched: list[Matched] | None = None  # How it tells of each word of the question, if asked for.
    file: str | None = None  # The name of the attachment that this text was extracted from.
    extracted_by: str | None = None
    # These three are of a note or a mail, and are no part of its words.
    title: str | None = None
    tags: Sequence[str] = ()
    file_name: str | None = None
    private: bool = False
    media: str | None = None  # Set for an attachment, whose `text` is its name.
    damaged: bool = False  # Its stored words are missing or changed, so `text` is empty.

    def file_name_to_show(self) -> str | None:
        """The name of the note's file, unless the title says the same."""
        return None if self.file_name and self.file_name.rpartition(".")[0] == self.title else self.file_name

    def shortened(self, width: int) -> "Hit":
        """With the passage cut to `width` around its marks."""
        turns = self.turns and [turn._replace(text=clipped(turn.text, width // 2)) for turn in self.turns]
        if len(self.text) <= width:
            return self._replace(turns=turns)
        first, last = _window(self.text, [start for start, _ in self.marks[:_MOST_MARKS]], width)
        marks = [(start - first, end - first) for start, end in self.marks if first <= start and end <= last]
        return self._replace(text=self.text[first:last], start=self.start + first, marks=marks, turns=turns)


class WaitingChange(NamedTuple):
    """A proposal that would alter a fact, if the owner confirmed it."""

    id: str
    value: str | None  # None if it would unset the field.
    when: str


class Fact(NamedTuple):
    id: str
    kind: str
    layer: str
    entity: str
    field: str | None
    value: str
    when: str  # Such as "since 2024-03", "as of 2026-01-05" or "~2019"; empty if nothing is known.
    quote: str | None
    source: str | None  # The capture that is quoted.
    source_layer: str
    flags: list[str]
    waiting: Sequence[WaitingChange] = ()
    quote_damaged: bool = False

    def shortened(self, width: int) -> "Fact":
        quote = self.quote and clipped(self.quote, width)
        flags = [clipped(flag, width) for flag in self.flags]
        waiting = [change._replace(value=change.value and clipped(change.value, width)) for change in self.waiting]
        return self._replace(value=clipped(self.value, 2 * width), quote=quote, flags=flags, waiting=waiting)

    def worded(self) -> str:
        """In one line, such as "me · city: Lisbon"."""
        subject = " · ".join(part for part in (self.entity, self.field) if part)
        return f"{subject}: {self.value or '(unset)'}"


class Association(NamedTuple):
    """A candidate, not an answer: something that the question leads to without sharing a word with it."""

    id: str
    text: str
    path: list[str]  # From what the question found, step by step, to this.
    type: str  # "capture" or "claim"
    label: str
    activation: float
    speaker: str | None = None  # These four are of a capture.
    role: str | None = None
    at: When | None = None
    private: bool = False

    def shortened(self, width: int) -> "Association":
        path = [clipped(step, width // 2) for step in self.path]
        return self._replace(text=clipped(self.text, width), path=path)


def clipped(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 1] + "…"


def _window(text: str, mark_starts: list[int], width: int) -> tuple[int, int]:
    """The start and end of a stretch of `text` that holds the most marks, after a lead-in of a quarter of `width`."""
    lead_in, rest = width // 4, width * 3 // 4

    def marks_from(start: int) -> int:
        return len([other for other in mark_starts if start <= other < start + rest])

    first_mark = max(mark_starts, key=marks_from, default=0)
    start = max(0, min(first_mark - lead_in, len(text) - width))
    end = start + width
    # Where a space is near, no word is cut in half.
    if start:
        space = text.find(" ", start - 1, min(start + _LONGEST_WORD, first_mark or end))
        if space >= 0:
            start = space + 1
    if end < len(text):
        space = text.rfind(" ", end - _LONGEST_WORD, end + 1)
        if space > start:
            end = space
    return start, end


def searched_text(capture: Capture) -> str:
    """What passages of a capture are taken from: its text, or the name of an attachment."""
    return (capture.name if capture.media else capture.text) or ""


def moment_of(capture: Capture) -> int:
    """When a capture was said, or if it is undated, when it was recorded."""
    return (capture.at or When(capture.recorded)).first


def passage(capture: Capture, weights: Mapping[str, float], width: int = WIDTH) -> str:
    """The stretch of a capture in which these terms weigh most."""
    text = searched_text(capture)
    if len(text) <= width:
        return text
    start, end, _ = best_passage(text, weights, width)
    return text[start:end]


def _latest_correction(view: View, capture: Capture) -> Capture | None:
    """The last in the chain of a capture's corrections that may be seen."""
    latest = capture
    seen = {capture.position}  # In a damaged ledger, corrections can form a circle.
    while True:
        positions = view.related("corrects", latest.id)
        corrections = [position for position in positions if position not in seen and not view.is_hidden(position)]
        if not corrections:
            return None if latest is capture else latest
        seen.add(corrections[-1])
        latest = view.captures(corrections[-1:])[0]


def superseded(state: FactState, capture: Capture) -> tuple[bool, str | None]:
    """Whether a capture has been corrected or a claim on it replaced, and what holds instead."""
    if correction := _latest_correction(state.view, capture):
        return True, clipped(searched_text(correction), WIDTH // 2)
    if not state.view.has_judgements():
        return False, None
    from pu.facts.claims import salience
    from pu.recall.rank import claim_signals

    replaced, current = claim_signals.replacement(state, salience.claims_quoting(state, capture.id))
    return replaced, current and clipped(current, WIDTH // 2)


def hit(state: FactState, capture: Capture, weights: Mapping[str, float], width: int = WIDTH) -> Hit:
    """A capture as its best passage for these terms, with them marked. With no terms, that is its opening."""
    text = searched_text(capture)
    start, end, marks = best_passage(text, weights, width)
    is_superseded, current = superseded(state, capture)
    return Hit(
        id=capture.id,
        ref=capture.ref,
        speaker=capture.speaker,
        role=capture.role,
        at=capture.at,
        session=capture.session,
        text=text[start:end],
        start=start,
        length=len(text),
        marks=[(mark_start - start, mark_end - start) for mark_start, mark_end in marks[:_MOST_MARKS]],
        superseded=is_superseded,
        current=current,
        private=capture.private,
        media=capture.media,
        damaged=capture.damaged,
        relayed=capture.via == "agent",
        file=capture.name if capture.extracted_by else None,
        extracted_by=capture.extracted_by,
        title=capture.title and clipped(capture.title, _TITLE_WIDTH),
        tags=_tags_to_show(capture.tags, weights),
        file_name=capture.note_name,
    )


def _tags_to_show(tags: Sequence[str], weights: Mapping[str, float]) -> list[str]:
    """Of very many tags, those that match the question are kept first."""
    if len(tags) > _MOST_TAGS:
        tags = sorted(tags, key=lambda tag: weights.keys().isdisjoint(terms(tag)))
    return [clipped(tag, _TAG_WIDTH) for tag in tags[:_MOST_TAGS]]


def fact(state: FactState, claim_state: ClaimState) -> Fact:
    from pu.facts.claims import result

    claim = result.present(state, claim_state)
    return Fact(
        id=claim.id,
        kind=claim.kind,
        layer=claim.layer,
        entity=claim.entity,
        field=claim.field,
        value=claim.value or "",
        when=claim.dates(),
        quote=claim.quote and clipped(claim.quote, WIDTH),
        source=claim.quotes[0].capture if claim.quotes else None,
        source_layer=claim.source_layer,
        flags=[clipped(flag.text, WIDTH // 2) for flag in claim.flags[-_MOST_FLAGS:]],
        waiting=[
            WaitingChange(change.id, change.value and clipped(change.value, WIDTH // 2), change.dates())
            for change in result.present_all(state, _proposals_against(state, claim_state))[-_MOST_WAITING:]
        ],
        quote_damaged=bool(claim.quotes) and claim.quotes[0].damaged,
    )


def _proposals_against(state: FactState, claim: ClaimState) -> list[ClaimState]:
    """The proposals that would displace or correct a claim, oldest first, whether or not the view may show them."""
    from pu.model import fields

    if claim.kind == "PATCH":
        rivals = state.rivals(claim)
        proposed = [rival for rival in rivals if rival.state == "proposed"]
        return [rival for rival in proposed if claim.id in fields.effect(rivals, rival).displaces]
    later = state.claim_states(state.following([claim.record]))
    return [other for other in later if other.state == "proposed" and other.body.get("corrects") == claim.id]
