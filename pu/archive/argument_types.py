"""Refusing an argument of the wrong type with a `UsageError`, before a method of `Archive` can act on it.

The methods' annotations are the rule. They are compared as the text that they are written in, since evaluating them
would import every module that they name and slow each command's start.
"""

from __future__ import annotations

import io
import os
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import cache, wraps
from types import FunctionType
from typing import Any, TypeVar

from pu.model.errors import UsageError

C = TypeVar("C", bound=type)
_HAS_VARARGS = 0x04  # The flag of a function's code that `inspect` calls CO_VARARGS.


def _is_binary_stream(value: object) -> bool:
    return (hasattr(value, "read") or hasattr(value, "write")) and not isinstance(value, io.TextIOBase)


def _is_source(value: object) -> bool:
    return (
        isinstance(value, (tuple, list)) and len(value) == 2 and fits(value[0], "str") and fits(value[1], "str | None")
    )


# By the name in an annotation. Any other name is that of a class, which the value must be an instance of.
_TESTS: dict[str, Callable[[Any], bool]] = {
    "None": lambda value: value is None,
    "bool": lambda value: value is None or hasattr(value, "__index__") or type(value).__name__.startswith("bool"),
    "bytes": lambda value: isinstance(value, (bytes, bytearray)),
    "int": lambda value: hasattr(value, "__index__"),
    "float": lambda value: isinstance(value, (int, float)),
    "Path": lambda value: isinstance(value, (str, os.PathLike)) and isinstance(os.fspath(value), str),
    "Date": lambda value: value is not None,  # Whatever else is no date is refused as `bad-date` when it is read.
    "Source": _is_source,
    "BinaryIO": _is_binary_stream,
    "Callable": callable,
    "Measure": callable,
    "Progress": callable,
}


@cache
def _alternatives(annotation: str) -> list[str]:
    """An annotation split at each `|` that is outside brackets."""
    found: list[str] = []
    for part in annotation.split(" | "):
        if found and found[-1].count("[") > found[-1].count("]"):
            found[-1] += " | " + part
        else:
            found.append(part)
    return found


def fits(value: object, annotation: str) -> bool:
    return any(_fits_one(value, alternative) for alternative in _alternatives(annotation))


def _fits_one(value: object, annotation: str) -> bool:
    name, _, inner = annotation.removesuffix("]").partition("[")
    if name in _TESTS:
        return _TESTS[name](value)
    if name == "Mapping":
        keys, values = inner.split(", ")
        return isinstance(value, Mapping) and all(fits(key, keys) and fits(value[key], values) for key in value)
    if name in ("Sequence", "Iterable"):
        return isinstance(value, Collection) and all(fits(item, inner) for item in value)
    return any(parent.__name__ == name for parent in type(value).__mro__)


def _misfits(
    method: FunctionType, positional: tuple[object, ...], keywords: dict[str, object]
) -> Iterator[tuple[object, UsageError]]:
    """Each argument that does not fit its annotation, with the error that says so."""
    code = method.__code__
    names = list(code.co_varnames[: code.co_argcount])
    if code.co_flags & _HAS_VARARGS:
        names += [code.co_varnames[code.co_argcount + code.co_kwonlyargcount]] * len(positional)
    for name, value in (*zip(names, positional, strict=False), *keywords.items()):
        annotation = method.__annotations__.get(name)
        if annotation and not fits(value, annotation):
            called = "Archive" if method.__name__ == "__init__" else method.__name__
            cause = f"`{called}` cannot take this {type(value).__name__} as `{name}`."
            hint = f"Its type is `{annotation}`."
            is_number = annotation.startswith(("int", "float"))
            yield value, UsageError("bad-number" if is_number else "usage", cause, hint, argument=name)


def _reusable(value: object) -> object:
    """A generator as a list, since the check would use it up, and a write may run twice. A stream stays as it is."""
    is_stream = hasattr(value, "read") or hasattr(value, "write")
    return list(value) if isinstance(value, Iterator) and not is_stream else value


def _checked(method: FunctionType) -> Callable[..., object]:
    @wraps(method)
    def checked_method(*positional: object, **keywords: object) -> object:
        positional = tuple(map(_reusable, positional))
        keywords = {name: _reusable(value) for name, value in keywords.items()}
        tolerated = None
        for value, refusal in _misfits(method, positional, keywords):
            # Many methods take None as "not given" and 1e4 as a whole number, and callers rely on that.
            if value is not None and not (isinstance(value, float) and refusal.code == "bad-number"):
                raise refusal
            tolerated = refusal
        try:
            return method(*positional, **keywords)
        except (TypeError, AttributeError, AssertionError) as error:
            if tolerated:
                raise tolerated from error
            raise

    return checked_method


def checked(cls: C) -> C:
    """Make a class check the arguments of its constructor and of every public method, inherited or not."""
    for name in dir(cls):
        if (name == "__init__" or not name.startswith("_")) and isinstance(method := getattr(cls, name), FunctionType):
            setattr(cls, name, _checked(method))
    return cls
