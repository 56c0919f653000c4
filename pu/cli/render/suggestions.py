"""Suggestions as a person reads them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from pu.cli.render.terminal import Page, clip

if TYPE_CHECKING:
    from pu.derive.suggestions.suggestion import Suggestion

_QUOTE_COLUMNS = 150


def summary(suggestion: Suggestion) -> str:
    """What accepting it would record."""
    from pu.derive.suggestions.reading import subject_of

    subject, value = subject_of(suggestion), suggestion.value
    if suggestion.kind == "entity":
        return f"{subject} ({suggestion.type})"
    if suggestion.kind == "field":
        return f"{subject} · {suggestion.field}: {value}"
    if suggestion.kind == "relation":
        whose = "my" if suggestion.speaker == "me" else f"{suggestion.speaker}'s"
        return f"{subject} is {whose} {value}"
    if suggestion.kind == "event":
        return f"{subject} · {suggestion.on.day() if suggestion.on else 'undated'}: {value}"
    return f"follow up {f'on {suggestion.due.day()}' if suggestion.due else 'in a week'}: {value}"


def source(page: Page, suggestion: Suggestion) -> str:
    """When it was said and by whom, and the quote unless the summary holds it."""
    parts = [suggestion.at.day() if suggestion.at else "undated"]
    if suggestion.private:
        parts.append("private")
    if suggestion.speaker != "me":
        parts.append(suggestion.speaker or "someone")
    if suggestion.kind != "followup":
        parts.append(f"“{clip(suggestion.quote, _QUOTE_COLUMNS)}”")
    return page.style("  ".join(parts), "dim")


def draw_list(page: Page, suggestions: Sequence[Suggestion]) -> None:
    rows = []
    for suggestion in suggestions:
        rows += [(page.style(suggestion.id, "id"), summary(suggestion)), ("", source(page, suggestion))]
    page.table(rows)
