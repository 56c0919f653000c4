"""Counts of records in a sentence, for import, pull and forget."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pu.cli.console import Console

if TYPE_CHECKING:
    from collections.abc import Sequence

    from pu.cli.render.terminal import Page

_PROGRESS_BAR_COLUMNS = 30
_RECORD_NOUNS = {
    "batch": "import",
    "file": "file record",
    "original": "kept original",
    "followup": "follow-up",
    "feedback": "feedback record",
    "lexicon": "lexicon record",
}


def record_noun(record_type: str) -> str:
    """What a person would call a record of this type."""
    return _RECORD_NOUNS.get(record_type, record_type)


def skipped_text(reasons: dict[str, int]) -> str:
    """The end of a sentence about what was added: how many were skipped and why, and the full stop."""
    listed = ", ".join(f"{count:,} {reason}" for reason, count in reasons.items())
    return f"; skipped {sum(reasons.values()):,} ({listed})." if reasons else "."


def progress_bar(done: int, total: int) -> str:
    bar = ("#" * (_PROGRESS_BAR_COLUMNS * done // total)).ljust(_PROGRESS_BAR_COLUMNS, ".")
    return f"[{bar}] {100 * done // total:3}%  {done:,} of {total:,}"


def report_transfer(
    console: Console, result: object, batch: str | None, summary: str, details: Sequence[str] = ()
) -> None:
    """Report an import or a pull. A pipeline gets the batch's id on stdout, and the rest on stderr."""
    if console.quiet:
        return
    ids = [batch] if batch else []

    def draw(page: Page) -> None:
        page.line(summary, *(page.join(" Batch ", page.id(id), ".") for id in ids))
        for line in details:
            page.line(line)

    console.wrote(result, ids, draw)
    if not console.json and not console.terminal:
        for line in (summary, *details):
            console.remark(line)
