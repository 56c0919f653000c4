"""The documented limits on input, and the checks of arguments that many operations share."""

from __future__ import annotations

from pu.model.errors import PuError, UsageError

TEXT_BYTES = 16 << 20
ATTACHMENT_BYTES = 2 << 30
QUESTION_BYTES = 64 << 10
REPLY_BYTES = 64 << 20
LABEL_BYTES = 4 << 10
JSON_DEPTH = 200

_UNITS = (("GiB", 1 << 30), ("MiB", 1 << 20), ("KiB", 1 << 10))


def over_limit(what: str, limit: int, hint: str) -> PuError:
    """The error for `what` ("a text capture") being larger than `limit` bytes."""
    unit, unit_bytes = next((unit, size) for unit, size in _UNITS if limit >= size)
    cause = f"The limit for {what} is {limit // unit_bytes} {unit}, and this one is larger."
    return PuError("over-limit", cause, hint, what=what, limit=limit)


def encodable(text: str, what: str) -> bytes:
    """The UTF-8 of `text`. Lone surrogates, which arrive through argv and JSON escapes, are refused."""
    try:
        return text.encode()
    except UnicodeEncodeError:
        hint = "Type it again, or save it as UTF-8."
        raise PuError("bad-text", f"The {what} is not valid Unicode.", hint, what=what) from None


def label(text: str | None, what: str) -> str | None:
    """A short value for the ledger, such as a session or a speaker, trimmed; None if it is blank."""
    if text is None:
        return None
    if not isinstance(text, str):
        raise PuError("bad-text", f"The {what} must be text, not {type(text).__name__}.", "Pass a str.", what=what)
    if len(encodable(text, what)) > LABEL_BYTES:
        raise over_limit(f"a {what}", LABEL_BYTES, "Shorten it.")
    return text.strip() or None


def not_negative(count: int) -> None:
    if count < 0:
        hint = "Give a positive number, or 0 for all."
        raise UsageError("bad-number", f"The count {count} is negative.", hint, count=count)


def only_one(**choices: object) -> None:
    """Refuse arguments that exclude each other. One that is None or False counts as not given."""
    given = [name for name, value in choices.items() if value is not None and value is not False]
    if len(given) > 1:
        raise UsageError("usage", f"Both {given[0]} and {given[1]} were given.", "Give only one of them.", given=given)
