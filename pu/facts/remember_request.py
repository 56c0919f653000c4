"""What an agent tells pu about one message, and the checks on it that need no archive."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from pu.facts.claims.request import Request, choice, optional, several
from pu.model import limits
from pu.model.errors import PuError, UsageError
from pu.model.vocabulary import SOURCE_LAYERS
from pu.store.clock import Date
from pu.text import masking

# Each kind's name in the ledger, and what it takes besides what all of them do.
KINDS = {
    "field": ("PATCH", ("field", "unset", "since", "until")),
    "statement": ("ASSERT", ("about", "on", "since", "until", "layer", "footprint", "against")),
    "note": ("ANNOTATE", ("layer",)),
    "flag": ("FLAG", ("field",)),
}
AGENT_LAYERS = SOURCE_LAYERS[SOURCE_LAYERS.index("L2_CHAT") :]


class ClaimInput(NamedTuple):
    """One claim that a message supports."""

    entity: str  # For a note or a flag, an entity or a claim's id.
    quote: str  # Words of the message, or of an attachment's description.
    value: str | None = None  # A field's value, or the text of any other kind.
    field: str | None = None
    kind: str | None = None  # One of KINDS. By default a field if one is named, and otherwise a statement.
    unset: bool = False
    about: Sequence[str] = ()
    on: Date | None = None
    since: Date | None = None
    until: Date | None = None
    layer: str = "fact"
    footprint: bool = False
    evidence: Sequence[tuple[str, str]] = ()  # Other captures' ids, each with a quote.
    against: Sequence[str] = ()
    source_layer: str = "L2_CHAT"  # Any higher counts as this.
    confidence: float = 1.0
    salience: int | None = None
    phase: str | None = None
    basis: str | None = None
    corrects: str | None = None


class Mention(NamedTuple):
    name: str
    type: str | None = None
    aliases: Sequence[str] = ()


class LinkInput(NamedTuple):
    """A link, read as "first label second"."""

    first: str
    second: str
    label: str | None = None


class FollowupInput(NamedTuple):
    text: str
    due: Date
    quote: str | None = None  # Its context; by default the whole message.
    about: Sequence[str] = ()
    every: str | None = None


class Attachment(NamedTuple):
    """A file to keep, or the capture of one that is kept. A description or a reason closes it."""

    path: str | None = None
    capture: str | None = None
    description: str | None = None
    reason: str | None = None


class RememberRequest(NamedTuple):
    text: str | None = None
    capture: str | None = None
    claims: Sequence[ClaimInput] = ()
    entities: Sequence[Mention] = ()
    links: Sequence[LinkInput] = ()
    followups: Sequence[FollowupInput] = ()
    attachments: Sequence[Attachment] = ()
    reason: str | None = None
    keep: bool = False
    speaker: str | None = None
    at: Date | None = None
    session: str | None = None
    key: str | None = None

    @property
    def derives(self) -> bool:
        return bool(self.claims or self.entities or self.links or self.followups)


@contextmanager
def part(name: str, place: int) -> Iterator[None]:
    """Makes a refusal say which item of a list it is about."""
    try:
        yield
    except PuError as error:
        raise type(error)(error.code, f"{name}[{place}]: {error.cause}", error.hint) from None


def as_request(meaning: ClaimInput) -> Request:
    """A request with an agent's authority at most. It still lacks its sources."""
    name = choice(meaning.kind or ("statement" if meaning.field is None else "field"), list(KINDS), "kind")
    kind, takes = KINDS[name]
    for option in dict.fromkeys(option for _, options in KINDS.values() for option in options):
        given = getattr(meaning, option)
        if option not in takes and given and given != ClaimInput._field_defaults[option]:
            fitting = " or a ".join(other for other, (_, options) in KINDS.items() if option in options)
            hint = f"Only a {fitting} does; a {name} takes {', '.join(takes)}."
            raise UsageError("usage", f"A {name} takes no {option}.", hint)
    if kind == "PATCH" and (meaning.value is None) != bool(meaning.unset):
        raise UsageError("usage", "A field needs either a value or unset.", "Give one of the two.")
    if not all(quote and quote.strip() for quote in (meaning.quote, *(quote for _, quote in meaning.evidence))):
        raise UsageError("no-quote", "A quote is missing.", "Give the words that the claim rests on.")
    layer = choice(meaning.source_layer, SOURCE_LAYERS, "source layer")
    if meaning.layer.lower() == "hypothesis":
        layer = "AGENT_INFERENCE"
    options = {name: value for name, value in meaning._asdict().items() if name in Request._fields[3:]}
    options["source_layer"] = layer if layer in AGENT_LAYERS else AGENT_LAYERS[0]
    return Request(kind, meaning.entity, meaning.value, **options)


def checked(telling: RememberRequest) -> RememberRequest:
    """The same with its text and descriptions masked, or the reason why it cannot be taken."""
    limits.only_one(text=telling.text, capture=telling.capture)
    if telling.text is None and telling.capture is None and not telling.attachments:
        raise UsageError("usage", "There is no message.", "Give its text, or the id of its capture.")
    if telling.text is None and (telling.speaker or (telling.at and telling.capture)):
        raise UsageError("usage", "Only a new text takes a speaker or a time.", "Leave them out.")
    if telling.capture is not None and not (telling.derives or telling.attachments or telling.reason):
        hint = 'Give claims or followups, or a reason such as "nothing new".'
        raise UsageError("usage", "Nothing is said about that capture.", hint)
    for place, attachment in enumerate(telling.attachments):
        with part("attachments", place):
            if (attachment.path is None) == (attachment.capture is None):
                raise UsageError("usage", "It needs either a path or a capture.", "Give one of the two.")
    masked = telling._replace(
        text=_masked(telling.text),
        attachments=[item._replace(description=_masked(item.description)) for item in telling.attachments],
        capture=optional(telling.capture, "capture's id"),
        reason=optional(telling.reason, "reason"),
        speaker=optional(telling.speaker, "speaker"),
        session=optional(telling.session, "session"),
        key=optional(telling.key, "key"),
    )
    _refuse_secrets(telling, masked)
    return masked


def _masked(text: str | None) -> str | None:
    if text is not None and len(limits.encodable(text, "text")) > limits.TEXT_BYTES:
        raise limits.over_limit("a text capture", limits.TEXT_BYTES, "Split it, or keep it as an attachment.")
    return text and masking.mask(text)


def _own_wording(telling: RememberRequest) -> Iterator[tuple[str, list[str | None]]]:
    """The agent's own words that would reach the ledger, by the argument that holds them."""
    yield "reason", [telling.reason, telling.speaker]
    for place, claim in enumerate(telling.claims):
        value = f"{claim.field}: {claim.value or ''}" if claim.field else claim.value
        yield f"claims[{place}]", [claim.entity, value, claim.phase, *several(claim.about)]
    for place, mention in enumerate(telling.entities):
        yield f"entities[{place}]", [mention.name, *several(mention.aliases)]
    for place, tie in enumerate(telling.links):
        yield f"links[{place}]", [*tie]
    for place, reminder in enumerate(telling.followups):
        yield f"followups[{place}]", [reminder.text, *several(reminder.about)]
    for place, attachment in enumerate(telling.attachments):
        yield f"attachments[{place}]", [attachment.reason]


def _refuse_secrets(given: RememberRequest, masked: RememberRequest) -> None:
    """A password is known by the words around it, so one that was masked there may not come back bare in a claim."""
    heard = [(given.text, masked.text)]
    heard += [(a.description, b.description) for a, b in zip(given.attachments, masked.attachments, strict=True)]
    quotes = [*(claim.quote for claim in given.claims), *(reminder.quote for reminder in given.followups)]
    heard += [(quote, quote and masking.mask(quote)) for quote in quotes]
    altered = [(before, after) for before, after in heard if before and after and before != after]
    for where, texts in _own_wording(given):
        for text in filter(None, texts):
            runs = [run.strip(".,;:!?\"'()") for run in re.findall("[!-~]{4,}", text)] if altered else []
            bare = any(run in before and run not in after for before, after in altered for run in runs)
            if bare or masking.mask(text) != text:
                cause = f"{where}: It holds what looks like a secret, and those are not kept."
                raise PuError("secret", cause, "Word it without the secret, or leave it out.")
