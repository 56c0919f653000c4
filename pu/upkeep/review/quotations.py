"""A claim's quotes, each with as much of its source as review's rules need."""

from collections.abc import Iterator
from typing import NamedTuple

from pu.facts.claims.result import quotes
from pu.facts.state import FactState
from pu.model.claims import ClaimState
from pu.model.records import Capture
from pu.upkeep.review import stance

_BYTES_BEFORE_QUOTE = 300  # How far back the start of a quote's first clause is looked for.


class Doubt(NamedTuple):
    """What becomes a finding about one claim."""

    code: str
    message: str


class Quotation(NamedTuple):
    text: str
    clauses: list[str]  # With the start of the first put back, since a quote may leave out a "not" or a "maybe".
    source: Capture
    own: bool  # The capture was made only to be this claim's source.

    def clauses_about(self, value: str) -> list[str]:
        """The clauses that have the most of a value's key words."""
        wanted = stance.key_words(value)
        shared = [len(wanted & stance.words_and_synonyms(clause)) for clause in self.clauses]
        most = max(shared, default=0)
        return [clause for clause, count in zip(self.clauses, shared, strict=True) if count == most]


def quotations_of(state: FactState, claim: ClaimState) -> Iterator[Quotation]:
    """Those whose words can still be read."""
    own_sources = claim.typed_sources
    for quote in quotes(state.view, claim.quotes):
        source = state.view.capture(quote.capture)
        if source and quote.text:
            before = (state.view.data(source) or b"")[max(quote.start - _BYTES_BEFORE_QUOTE, 0) : quote.start]
            in_context = stance.unfinished_clause(before.decode(source.encoding, "ignore")) + quote.text
            yield Quotation(quote.text, stance.clauses(in_context), source, own=source.id in own_sources)
