"""The prompt for one batch of captures. Its wording is in prompt.txt."""

from __future__ import annotations

from collections import Counter
from string import Template
from typing import TYPE_CHECKING, NamedTuple

from pu.facts.entities import mentions
from pu.facts.state import FactState
from pu.model.package_data import read_text
from pu.model.time import utc
from pu.text import masking
from pu.text.quoting import framed, quote

if TYPE_CHECKING:
    from collections.abc import Sequence

    from pu.model.entities import Entity
    from pu.model.records import Capture
    from pu.store.index.view import View

CAPTURE_CHARACTERS = 12_000  # Only the start of a longer capture is sent.
_EARLIER_CAPTURES = 20  # Sent before the batch, so that the model can tell who "she" is.
_EARLIER_CHARACTERS = 200
_MASKING_MARGIN = 8_000  # Masking reads this far past a cut, so that it recognises a secret that the cut divides.
_ENTITIES = 60
_MAIN_ENTITIES = 20
_NAMES_OF_AN_ENTITY = 6


class ModelPrompt(NamedTuple):
    """What to give a model."""

    text: str  # Empty if there is nothing to read.
    captures: list[str]  # The ids of those that it asks about.


def build(view: View, captures: Sequence[Capture]) -> ModelPrompt:
    """The prompt for these captures, which are in the order that they were said. It holds only what `view` shows."""
    if not captures:
        return ModelPrompt("", [])
    earlier = _said_before(view, captures[0])
    sections = {
        "known names:": [_entity_line(entity) for entity in _known_entities(view, [*captures, *earlier])],
        "earlier captures, only for context:": [_capture_line(capture, None) for capture in earlier],
        "to read:": [_capture_line(capture, view.short(capture.id)) for capture in captures],
    }
    memory = framed(line for heading, lines in sections.items() if lines for line in (heading, *lines))
    today = utc(view.now).astimezone().date()
    text = Template(read_text(__package__, "prompt.txt")).substitute(memory=memory, today=today, count=len(captures))
    return ModelPrompt(text, [capture.id for capture in captures])


def _said_before(view: View, capture: Capture) -> list[Capture]:
    if capture.at is None:
        return []
    return [found for found in view.said_before(capture.at.first, capture.position, _EARLIER_CAPTURES) if found.text]


def _known_entities(view: View, captures: Sequence[Capture]) -> list[Entity]:
    """Those that the captures name, and then those that most is known about."""
    state = FactState(view)
    named = mentions.named_in(state, "\n".join(capture.text or "" for capture in captures))
    counts = Counter(view.claim_counts()) + Counter(view.link_counts())
    main = state.visible_entities(state.entities(id for id, _ in counts.most_common(_MAIN_ENTITIES)))
    return list({entity.id: entity for entity in [*named, *main]}.values())[:_ENTITIES]


def _entity_line(entity: Entity) -> str:
    names = ", ".join(quote(masking.mask(name)) for name in entity.names[:_NAMES_OF_AN_ENTITY])
    return f"{names} ({entity.type})" if entity.type else names


def _capture_line(capture: Capture, short_id: str | None) -> str:
    """A capture as a JSON object. One that is only context has no id, so that a reply cannot be about it."""
    length = CAPTURE_CHARACTERS if short_id else _EARLIER_CHARACTERS
    text = masking.mask((capture.text or "")[: length + _MASKING_MARGIN])
    fields = {
        "capture": short_id,
        "at": f"{capture.at.start:%Y-%m-%d %a}" if capture.at and capture.at.unit in ("instant", "day") else capture.at,
        "speaker": "me" if capture.role == "user" else masking.mask(capture.speaker or "unknown"),
        "role": capture.role if capture.role in ("assistant", "derived") else None,
        "text": text[:length] + ("…" if len(text) > length else ""),
    }
    return "{" + ", ".join(f'"{name}": {quote(str(value))}' for name, value in fields.items() if value) + "}"
