"""What a caller asks to have claimed, and the checks that need no archive."""

import json
from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypeVar

from pu.model import limits
from pu.model.errors import PuError, UsageError, quoted
from pu.model.vocabulary import BASES, LAYERS, SOURCE_LAYERS
from pu.store.clock import Date

T = TypeVar("T")
Source = tuple[str, str | None]  # A capture's id, and words that are in it; None for an attachment.


class Request(NamedTuple):
    kind: str
    subject: str  # An entity; for a note or a doubt, an entity or a claim.
    value: str | None
    field: str | None = None
    about: Sequence[str] = ()
    since: Date | None = None
    until: Date | None = None
    on: Date | None = None
    layer: str = "fact"
    footprint: bool = False
    against: Sequence[str] = ()
    sources: Sequence[Source] = ()  # With none, the claim's own words are captured as its source.
    source_layer: str | None = None
    confidence: float = 1.0
    salience: int | None = None
    phase: str | None = None
    basis: str | None = None
    corrects: str | None = None
    yes: bool = False  # The owner confirms it, should it need that.
    private: bool = False
    key: str | None = None


def choice(value: str, choices: Sequence[str], what: str) -> str:
    """The one of `choices` that `value` spells, in any case."""
    for option in choices:
        if str(value).lower() == option.lower():
            return option
    raise UsageError("usage", f"There is no {what} {quoted(value)}.", f"Use one of {', '.join(choices)}.")


def required(text: str | None, what: str, hint: str = "Give one.") -> str:
    found = limits.label(text, what)
    if found is None:
        raise PuError("empty", f"The {what} is empty.", hint)
    return found


def optional(text: str | None, what: str) -> str | None:
    """It may be left out, but not given blank, as it is by a script whose variable is unset."""
    if text is not None and limits.label(text, what) is None:
        raise UsageError("usage", f"The {what} is empty.", "Give one, or leave it out.")
    return limits.label(text, what)


def several(given: Sequence[T]) -> list[T | str]:
    """One name where a list is expected is one name, not its letters."""
    return [given] if isinstance(given, str) else list(given)


def fingerprint(given: Mapping[str, object]) -> str:
    """What `--key` compares. Only what is set counts, so that a key stays good when a later version has more fields."""
    return json.dumps({name: value for name, value in given.items() if value}, default=str, sort_keys=True)


def checked(request: Request) -> Request:
    """The request with its defaults filled in."""
    layer = choice(request.layer, LAYERS, "layer")
    salience = (1 if request.footprint else 2) if request.salience is None else request.salience
    if type(request.confidence) not in (int, float) or not 0 <= request.confidence <= 1:
        raise UsageError("bad-number", f"The confidence is {request.confidence}.", "Give a number from 0 to 1.")
    if type(salience) is not int or not 0 <= salience <= (1 if request.footprint else 3):
        raise UsageError("bad-number", f"The salience is {salience}.", "Give 0 to 3, or 0 or 1 for a footprint.")
    value = request.value
    if request.kind != "PATCH":
        value = required(value, "text")
    elif value is not None:
        value = required(value, "value", "To say that the field no longer has one, use --unset.")
    limits.only_one(on=request.on, since=request.since)
    limits.only_one(on=request.on, until=request.until)
    if any(isinstance(source, str) or len(source) != 2 for source in request.sources):
        raise UsageError("usage", "A source is not a pair.", "Give each as a capture's id and a quote from it.")
    default_source = "AGENT_INFERENCE" if layer == "hypothesis" else "USER_DIRECT"
    return request._replace(
        subject=required(request.subject, "name"),
        about=[required(name, "name") for name in several(request.about)],
        against=several(request.against),
        corrects=optional(request.corrects, "id to correct"),
        field=None if request.field is None and request.kind != "PATCH" else required(request.field, "field name"),
        value=value,
        layer=layer,
        source_layer=choice(
            optional(request.source_layer, "source layer") or default_source, SOURCE_LAYERS, "source layer"
        ),
        confidence=float(request.confidence),
        salience=salience,
        footprint=bool(request.footprint),
        private=bool(request.private),
        phase=limits.label(request.phase, "phase"),
        basis=request.basis and choice(request.basis, BASES, "basis"),
        key=optional(request.key, "key"),
    )
