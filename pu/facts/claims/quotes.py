"""Finding a quote in its source."""

from pu.model import limits
from pu.model.errors import PuError, UsageError, quoted
from pu.model.records import Body, Capture
from pu.store.captures import CaptureRequest, add_words
from pu.store.draft import Draft
from pu.store.index.view import View


def whole(source: Capture) -> Body:
    return {"capture": source.id, "start": 0, "size": source.size}


def own_words(draft: Draft, text: str, private: bool, role: str | None = None) -> Body:
    """Capture a request's words as its source, and quote them whole. An agent's are marked as relayed."""
    source = add_words(
        draft, CaptureRequest(text.encode(), role=role, private=private, via="agent" if draft.view.public else None)
    )
    return {"capture": source["id"], "start": 0, "size": source["size"], "own": True}


def locate(view: View, source: Capture, quote: str | None) -> Body:
    """The range of the source's bytes that `quote` is. Words that are not there exactly are refused."""
    short = view.short(source.id)
    if source.media and not quote:
        return whole(source)
    if source.media:
        hint = f"Capture what it says with --derived-from {short}, and quote that."
        raise PuError("quote-not-in-source", f"{short} is an attachment, which has no words to quote.", hint)
    if not quote or not quote.strip():
        raise UsageError("no-quote", f"The source {short} has no quote.", "Give the words that the claim rests on.")
    data = view.data(source)
    if data is None:
        raise PuError("damaged", f"The words of {short} are damaged, so they cannot be quoted.", "Run `pu validate`.")
    wanted = limits.encodable(quote, "quote")
    if source.encoding == "utf-8":
        start = data.find(wanted)
    else:  # Found as text, so that a match never begins inside a character.
        before, found, _ = data.decode(source.encoding, "replace").partition(quote)
        wanted = quote.encode(source.encoding, "replace")
        start = len(before.encode(source.encoding, "replace")) if found else -1
    if start < 0 or data[start : start + len(wanted)] != wanted:
        hint = f"Copy the words exactly, with their case and punctuation, from `pu show {short}`."
        raise PuError("quote-not-in-source", f"The quote {quoted(quote)} is not in {short}.", hint)
    return {"capture": source.id, "start": start, "size": len(wanted)}
