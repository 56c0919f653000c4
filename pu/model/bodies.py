"""The shape of each type of record, checked at run time. `pu.model.record_types` states the same shapes for mypy."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any

from pu.model.time import decode_when, unstamp
from pu.model.vocabulary import (
    ACTIONS,
    BASES,
    ENTITY_TYPES,
    KINDS,
    LAYERS,
    ROLES,
    SOURCE_LAYERS,
    STEP_ACTIONS,
    VERDICTS,
)

if TYPE_CHECKING:
    from pu.model.record_types import Body, TombstoneBody

# A check of one JSON value. To refuse the value, it returns something false or raises one of `_REFUSALS`.
Test = Callable[[Any], object]
_REFUSALS = (ValueError, TypeError, LookupError, AttributeError, OverflowError)

_EXACT_INTEGERS = 1 << 53  # Many JSON readers round a larger number.
_ID_LISTS = ("entities", "displaces", "against", "result")


def _text(value: Any) -> bool:
    """A string with no lone surrogate, at which `encode` raises."""
    return type(value) is str and (value.isascii() or bool(value.encode()))


def _count(value: Any) -> bool:
    return type(value) is int and 0 <= value < _EXACT_INTEGERS


def _true(value: Any) -> bool:
    return value is True


def _when(value: Any) -> bool:
    when = decode_when(value)
    # The calendar's first and last years cannot be shown in every time zone.
    return when is not None and 1 < when.start.year < 9999 and when.first <= when.last


def _one_of(*choices: object) -> Test:
    return choices.__contains__


def _list_of(test: Test) -> Test:
    return lambda value: type(value) is list and all(map(test, value))


def _object(**tests: Test) -> Test:
    return lambda value: all(test(value[key]) for key, test in tests.items())


def _fields(test: Test, names: str) -> dict[str, Test]:
    """The same test for each of several fields, whose names are separated by spaces."""
    return dict.fromkeys(names.split(), test)


def _encoding(value: Any) -> bool:
    """The name of a text encoding. Some bytes must be decoded, or Python does not look the name up."""
    return bool(b"\0\0\0\0".decode(value, "replace"))


def _stamp(value: Any) -> bool:
    return unstamp(value) is not None


def _origin(value: Any) -> object:
    return _id(value["archive"]) and _stamp(value["time"]) and _stamp(value.get("clock", value["time"]))


def _confidence(value: Any) -> bool:
    return type(value) in (int, float) and 0 <= value <= 1


def _interval(value: Any) -> bool:
    return bool(re.fullmatch("[1-9][0-9]{0,2} (day|week|month|year)", value))


_id = re.compile("[0-9a-f]{20}").fullmatch
_hex = re.compile("(?:[0-9a-f]{32}){1,2}").fullmatch  # An identity or a SHA-256.
_ids = _list_of(_id)
_quotes = _list_of(_object(capture=_id, start=_count, size=_count))
_source_layer = _one_of(*SOURCE_LAYERS)
_salience = _one_of(0, 1, 2, 3)

# The fields that a record of any type may have.
_COMMON: dict[str, Test] = {
    "type": _text,
    "id": _id,
    "salt": _text,
    "origin": _origin,
    "batch": _id,
    "private": _true,
}

# For each type, its required fields and its optional ones.
SHAPES: dict[str, tuple[dict[str, Test], dict[str, Test]]] = {
    "clock": ({"time": _stamp}, {}),
    "archive": ({}, {}),
    "capture": (
        {"blob": _hex, "start": _count, "size": _count, "sha256": _hex, "role": _one_of(*ROLES)},
        _fields(_true, "masked open")
        | {"at": _when, "identity": _hex, "encoding": _encoding, "tags": _list_of(_text)}
        | _fields(_text, "session speaker ref name media via tier title file_name path_hash")
        | _fields(_id, "corrects derived_from attached_to file"),
    ),
    "batch": ({}, {}),
    "file": (
        {"batch": _id, "format": _text, "name": _text, "sha256": _hex, "size": _count},
        _fields(_true, "kept repeats"),
    ),
    "key": ({"key": _text, "request": _hex, "result": _list_of(_id)}, {}),
    "entity": ({"name": _text}, {"entity_type": _one_of(*ENTITY_TYPES)}),
    "name": ({"entity": _id, "name": _text}, {"primary": _true}),
    "trait": ({"entity": _id}, {"entity_type": _one_of(*ENTITY_TYPES)}),
    "link": ({"entities": lambda value: _ids(value) and len(value) == 2}, {"label": _text, "quotes": _quotes}),
    "merge": ({"entity": _id, "into": _id}, {}),
    "field": ({"field": _text, "alias": _text}, {}),
    "claim": (
        {
            "kind": _one_of(*KINDS),
            "status": _one_of("PROPOSED", "APPLIED"),
            "entities": lambda value: _ids(value) and value,
            "quotes": _quotes,
            "layer": _one_of(*LAYERS),
            "source_layer": _source_layer,
            "confidence": _confidence,
            "salience": _salience,
        },
        _fields(_text, "field value phase")
        | _fields(_when, "since until on said")
        | _fields(_id, "target corrects")
        | {"displaces": _ids, "against": _ids, "basis": _one_of(*BASES)}
        | _fields(_true, "footprint backlog"),
    ),
    "evidence": (
        {"target": _id, "quotes": _quotes, "source_layer": _source_layer, "confidence": _confidence},
        {"against": _ids},
    ),
    "decision": (
        {"target": _id, "action": _one_of(*ACTIONS), "by": _text},
        {"reason": _text, "displaces": _ids, "settles": _true, "keeps": _true},
    ),
    "hold": ({"target": _id}, {"displaces": _ids, "lifted": _true}),
    "policy": ({"source_layer": _source_layer}, {"allow": _true}),
    "close": ({"capture": _id, "reason": _text}, {"reader": _text}),
    "dismissal": ({"target": _id, "digest": _hex}, {}),
    "followup": ({"text": _text, "due": _when, "entities": _ids, "quotes": _quotes}, {"every": _interval}),
    "step": (
        {"target": _id, "action": _one_of(*STEP_ACTIONS)},
        {"due": _when, "reason": _text},
    ),
    "lexicon": ({"words": _list_of(_text)}, {"members": _list_of(_text), "cues": _list_of(_text)}),
    "feedback": ({"target": _id, "verdict": _one_of(*VERDICTS), "quotes": _quotes}, {}),
    "weight": ({"batch": _id}, {}),
    "withdraw": ({"batch": _id}, {}),
    "derivation": ({}, {}),
    "reading": ({"target": _id}, {"derivation": _id, "cues": _list_of(_text), "made": _ids}),
    "retraction": ({"derivation": _id}, {}),
    "hide": ({"captures": _ids, "identities": _list_of(_hex), "records": _ids}, {}),
    "tombstone": (
        {
            "erased": _list_of(_object(id=_id, digest=_hex)),
            "blobs": _list_of(_object(old=_hex, new=_hex, zeroed=_list_of(_list_of(_count)))),
            "pepper": _text,
            "identities": _list_of(_hex),
        },
        {},
    ),
}

# Some code reads these fields without looking at the record's type. So they are checked wherever they occur, even in
# a type that does not list them.
_IN_ANY_TYPE: dict[str, Test] = (
    _COMMON
    | dict.fromkeys(_ID_LISTS, _ids)
    | _fields(_id, "target entity into corrects capture")
    | {"quotes": _quotes, "identity": _hex, "words": _list_of(_text)}
)


def fault(body: Any) -> str | None:
    """What is wrong with a body, as the end of a sentence such as "has no id"; None if it is well formed.

    Types and fields that this version does not know are let through.
    """
    if type(body) is not dict or type(body.get("type")) is not str:
        return "is not a record"
    required, optional = SHAPES.get(body["type"], ({}, {}))
    for name in ("id", "salt", *required):
        if name not in body:
            return f"has no {name}"
    if body["type"] == "claim":
        # A PATCH with no value unsets its field. Every other kind needs a value.
        needed = "field" if body["kind"] == "PATCH" else "value"
        if needed not in body:
            return "says nothing"
    for name, value in body.items():
        test = required.get(name) or optional.get(name) or _IN_ANY_TYPE.get(name)
        try:
            if test and not test(value):
                return f"has a bad {name}"
        except _REFUSALS:
            return f"has a bad {name}"
    return None


def erased_ids(tombstones: Iterable[TombstoneBody]) -> set[str]:
    """The ids of the records that these tombstones forget."""
    return {erased["id"] for tombstone in tombstones for erased in tombstone["erased"]}


def references(body: Body) -> list[str]:
    """The ids of the records that this one names. Its type may be one that this version does not know."""
    fields: Mapping[str, Any] = body  # `fault` has checked each field that is read here, whatever the type.
    required, optional = SHAPES.get(body["type"], ({}, {}))
    found = [fields[name] for name, test in (required | optional).items() if test is _id and name in fields]
    for name in _ID_LISTS:
        found += fields.get(name, ())
    found += [quote["capture"] for quote in fields.get("quotes", ())]
    if "batch" in body:
        found.append(body["batch"])
    return found
