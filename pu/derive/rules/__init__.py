"""Reads one capture for what it states."""

import re
from collections.abc import Collection

from pu.derive.rules.finding import Finding
from pu.model.time import When

__all__ = ["Finding", "may_state_something", "read"]


def may_state_something(text: str) -> bool:
    """False only if `read` would find nothing."""
    return bool(text.strip())


def read(text: str, said: When | None, names: Collection[str] = ()) -> list[Finding]:
    """What a text states. Dates count from `said`. `names` are people's names that are known from the archive."""
    found = []
    for match in re.finditer(r"I (live in|moved to) ([A-Z]\w+)", text):
        found.append(Finding("field", *match.span(), field="city", value=match[2]))
        found.append(Finding("entity", *match.span(), entity=match[2], type="place"))
        if match[1] == "moved to":
            found.append(Finding("event", *match.span(), value=match[0], on=said))
    for match in re.finditer(r"[Mm]y (sister|brother|boss) ([A-Z]\w+)", text):
        found.append(Finding("entity", *match.span(), entity=match[2], type="person"))
        found.append(Finding("relation", *match.span(), entity=match[2], value=match[1]))
    for match in re.finditer(r"I need to [^.]+", text):
        found.append(Finding("followup", *match.span(), value=match[0]))
    return found
