"""Captures and claims in the compact form that reads give them."""

from collections.abc import Mapping
from typing import NamedTuple

from pu.facts.state import FactState
from pu.model.claims import ClaimState
from pu.model.records import Capture
from pu.model.time import When
from pu.text.passage import best_passage

WIDTH = 400
_WORD = 16


class Turn(NamedTuple):
    """A message beside a hit."""

    id: str
    speaker: str | None
    role: str
    text: str
    before: bool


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

    def shortened(self, width: int) -> "Hit":
        turns = self.turns and [turn._replace(text=clipped(turn.text, width // 2)) for turn in self.turns]
        if len(self.text) <= width:
            return self._replace(turns=turns)
        starts = [start for start, _ in self.marks[:200]]
        best = max(
            starts, key=lambda start: sum(start <= other < start + width * 3 // 4 for other in starts), default=0
        )
        first = max(0, min(best - width // 4, len(self.text) - width))
        last = first + width
        # Where a space is near, no word is cut in half.
        if first:
            first = self.text.find(" ", first - 1, min(first + _WORD, best or last)) + 1 or first
        if last < len(self.text) and (space := self.text.rfind(" ", last - _WORD, last + 1)) > first:
            last = space
        marks = [(start - first, end - first) for start, end in self.marks if first <= start and end <= last]
        return self._replace(text=self.text[first:last], start=self.start + first, marks=marks, turns=turns)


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

    def shortened(self, width: int) -> "Fact":
        quote, flags = self.quote and clipped(self.quote, width), [clipped(flag, width) for flag in self.flags]
        return self._replace(value=clipped(self.value, 2 * width), quote=quote, flags=flags)

    def worded(self) -> str:
        return f"{' · '.join(filter(None, (self.entity, self.field)))}: {self.value or '(unset)'}"


def clipped(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 1] + "…"


def words_of(capture: Capture) -> str:
    """What a capture is searched by: an attachment by its name."""
    return (capture.name if capture.media else capture.text) or ""


def passage(capture: Capture, weights: Mapping[str, float], width: int = WIDTH) -> str:
    text = words_of(capture)
    return text if len(text) <= width else text[slice(*best_passage(text, weights, width)[:2])]


def superseded(state: FactState, capture: Capture) -> tuple[bool, str | None]:
    """Whether a capture has been corrected or a claim on it replaced, and what holds instead."""
    from pu.facts.claims import salience as weights
    from pu.recall.rank import claim_signals

    view, newest, replaced, current = state.view, capture, False, None
    seen = {capture.position}  # A damaged ledger can lead in a circle.
    while corrections := [p for p in view.related("corrects", newest.id) if p not in seen and not view.is_hidden(p)]:
        seen.add(corrections[-1])
        newest = view.captures(corrections[-1:])[0]
        replaced, current = True, words_of(newest)
    if not replaced and view.has_judgements():
        replaced, current = claim_signals.replacement(state, weights.resting_on(state, capture.id))
    return replaced, current and clipped(current, WIDTH // 2)


def hit(state: FactState, capture: Capture, weights: Mapping[str, float], width: int = WIDTH) -> Hit:
    text = words_of(capture)
    start, end, marks = best_passage(text, weights, width)
    shifted = [(first - start, last - start) for first, last in marks[:200]]
    about = (capture.id, capture.ref, capture.speaker, capture.role, capture.at, capture.session)
    replaced, current = superseded(state, capture)
    return Hit(*about, text[start:end], start, len(text), shifted, 0, replaced, current, capture.via == "agent")


def fact(state: FactState, standing: ClaimState) -> Fact:
    from pu.facts.claims import result

    claim = result.present(state, standing)
    what = (claim.id, claim.kind, claim.layer, claim.entity, claim.field, claim.value or "", claim.dates())
    source = claim.quotes[0].capture if claim.quotes else None
    quote = claim.quote and clipped(claim.quote, WIDTH)
    return Fact(*what, quote, source, claim.source_layer, [clipped(flag.text, WIDTH // 2) for flag in claim.flags[-5:]])
