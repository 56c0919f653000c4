"""Finding a quote in its source."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pu.model import limits
from pu.model.errors import PuError, UsageError, quoted
from pu.model.messages import Message
from pu.model.records import Capture
from pu.store.capture_request import CaptureRequest, add_capture
from pu.store.draft import Draft
from pu.store.index.view import View

if TYPE_CHECKING:
    from pu.model.record_types import QuoteRange
    from pu.model.vocabulary import Role


def whole(source: Capture) -> QuoteRange:
    return {"capture": source.id, "start": 0, "size": source.size}


def own_words(draft: Draft, text: str, private: bool, role: Role | None = None) -> QuoteRange:
    """Capture a request's words as its source, and quote them whole. An agent's are marked as relayed."""
    via = "agent" if draft.view.public else None
    source = add_capture(draft, CaptureRequest(text.encode(), role=role, private=private, via=via))
    return {"capture": source["id"], "start": 0, "size": source["size"], "own": True}


def sentence_holding(view: View, source: Capture, words: str) -> str:
    """The quote for a claim that names its source and no words in it: the sentence that holds the claim's own."""
    from pu.text import sentences

    sentence = sentences.sentence_holding(source.text or "", words)
    if sentence is None:
        short = view.short(source.id)
        cause = f"{quoted(words)} is not in {short}, so no quote can be found for it."
        raise UsageError("no-quote", cause, Message("facts.give-the-quote", short=short), id=source.id)
    return sentence


def locate(view: View, source: Capture, quote: str | None) -> QuoteRange:
    """The range of the source's bytes that `quote` is. Words that are not there exactly are refused."""
    short = view.short(source.id)
    if source.media and not quote:
        return whole(source)
    if source.media:
        cause = f"{short} is an attachment, which has no words to quote."
        raise PuError("quote-not-in-source", cause, Message("facts.quote-an-attachment", short=short), id=source.id)
    if not quote or not quote.strip():
        cause = f"The source {short} has no quote."
        raise UsageError("no-quote", cause, "Give the words that the claim rests on.", id=source.id)
    data = view.data(source)
    if data is None:
        cause = f"The words of {short} are damaged, so they cannot be quoted."
        raise PuError("damaged", cause, Message("facts.damaged-source"), id=source.id)
    found = _find_bytes(data, source.encoding, quote)
    if found is None:
        cause, hint = f"The quote {quoted(quote)} is not in {short}.", Message("facts.copy-the-quote", short=short)
        raise PuError("quote-not-in-source", cause, hint, id=source.id, quote=quote)
    start, size = found
    return {"capture": source.id, "start": start, "size": size}


def _find_bytes(data: bytes, encoding: str, quote: str) -> tuple[int, int] | None:
    """The start and size in bytes of the first place where encoded text holds `quote`."""
    wanted = limits.encodable(quote, "quote")
    if encoding == "utf-8":
        start = data.find(wanted)
    else:  # Searched as text, so that a match never begins inside a character.
        before, match, _ = data.decode(encoding, "replace").partition(quote)
        wanted = quote.encode(encoding, "replace")
        start = len(before.encode(encoding, "replace")) if match else -1
    if start < 0 or data[start : start + len(wanted)] != wanted:
        return None
    return start, len(wanted)
