"""The shape of each type of record."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

from pu.model.records import ROLES, Body
from pu.model.time import decode_when, unstamp

Test = Callable[[Any], object]


def _text(value: Any) -> bool:
    return type(value) is str and (value.isascii() or bool(value.encode()))


def _count(value: Any) -> bool:
    return type(value) is int and 0 <= value < 1 << 53


def _true(value: Any) -> bool:
    return value is True


def _when(value: Any) -> bool:
    when = decode_when(value)
    return when is not None and when.first <= when.last


def _one_of(*choices: object) -> Test:
    return choices.__contains__


def _list_of(test: Test) -> Test:
    return lambda value: type(value) is list and all(map(test, value))


def _object(**tests: Test) -> Test:
    return lambda value: all(test(value[key]) for key, test in tests.items())


_id = re.compile("[0-9a-f]{20}").fullmatch
_hex = re.compile("(?:[0-9a-f]{32}){1,2}").fullmatch
_COMMON: dict[str, Test] = {
    "type": _text,
    "id": _id,
    "salt": _text,
    "origin": _object(archive=_id, time=lambda value: unstamp(value) is not None),
    "batch": _id,
    "private": _true,
}

# For each type, its required fields and its optional ones.
SHAPES: dict[str, tuple[dict[str, Test], dict[str, Test]]] = {
    "archive": ({}, {}),
    "capture": (
        {"blob": _hex, "start": _count, "size": _count, "sha256": _hex, "role": _one_of(*ROLES)},
        {"at": _when, "identity": _hex, "masked": _true, "open": _true}
        | dict.fromkeys(("session", "speaker", "ref", "name", "media", "via", "tier"), _text)
        | dict.fromkeys(("corrects", "derived_from", "attached_to", "file"), _id)
        | {"encoding": lambda value: b"\0\0\0\0".decode(value)},
    ),
    "batch": ({}, {}),
    "file": ({"batch": _id, "format": _text, "name": _text, "sha256": _hex, "size": _count}, {"kept": _true}),
    "key": ({"key": _text, "request": _hex, "result": _list_of(_id)}, {}),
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


def fault(body: Any) -> str | None:
    """What is wrong with a body, or None. Types and fields that this version does not know are let through."""
    if type(body) is not dict or type(body.get("type")) is not str:
        return "is not a record"
    required, optional = SHAPES.get(body["type"], ({}, {}))
    for name in ("id", "salt", *required):
        if name not in body:
            return f"has no {name}"
    for name, value in body.items():
        test = required.get(name) or optional.get(name) or _COMMON.get(name)
        try:
            if test and not test(value):
                return f"has a bad {name}"
        except (ValueError, TypeError, LookupError, AttributeError, OverflowError):
            return f"has a bad {name}"
    return None


def references(body: Body) -> list[str]:
    """The ids of the records that this one names."""
    return [body[name] for name in ("batch", "file", "corrects", "derived_from", "attached_to") if name in body]
