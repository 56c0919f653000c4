"""Reading the fields that several types of record share, from a body of any type."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pu.model.record_types import Body, QuoteRange


def quotes_of(body: Body) -> list[QuoteRange]:
    if "quotes" in body:
        return body["quotes"]
    return []


def entities_of(body: Body) -> list[str]:
    if "entities" in body:
        return body["entities"]
    return []


def values_of(body: Mapping[str, object], names: Iterable[str]) -> list[str]:
    """The values of those of these fields that the body has, as text."""
    return [str(body[name]) for name in names if name in body]
