"""Checking and tidying the arguments of a request, before the archive is read."""

import json
from collections.abc import Mapping, Sequence
from typing import TypeVar

from pu.model import limits
from pu.model.errors import PuError, UsageError, quoted

Option = TypeVar("Option", bound=str)


def choice(value: str, choices: Sequence[Option], what: str) -> Option:
    """The one of `choices` that `value` spells, in any case. `what` names the argument in an error."""
    for option in choices:
        if str(value).lower() == option.lower():
            return option
    cause, hint = f"There is no {what} {quoted(value)}.", f"Use one of {', '.join(choices)}."
    raise UsageError("usage", cause, hint, what=what, value=value, choices=list(choices))


def required(text: str | None, what: str, hint: str = "Give one.") -> str:
    """The text, trimmed. One that is missing or blank is refused."""
    trimmed = limits.label(text, what)
    if trimmed is None:
        raise PuError("empty", f"The {what} is empty.", hint, what=what)
    return trimmed


def optional(text: str | None, what: str) -> str | None:
    """The text, trimmed. It may be left out, but not given blank, as it is by a script whose variable is unset."""
    trimmed = limits.label(text, what)
    if text is not None and trimmed is None:
        raise UsageError("usage", f"The {what} is empty.", "Give one, or leave it out.", what=what)
    return trimmed


def several(given: Sequence[str]) -> list[str]:
    """One name where a list is expected is one name, not its letters."""
    return [given] if isinstance(given, str) else list(given)


def fingerprint(given: Mapping[str, object]) -> str:
    """A request as text, to tell whether a write with a known idempotency key is a retry of the first.

    Only what is set counts, so that a key stays good when a later version has more fields.
    """
    return json.dumps({name: value for name, value in given.items() if value}, default=str, sort_keys=True)
