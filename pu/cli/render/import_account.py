"""The lines that end an import, by which a person can tell that a file was misread."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pu.cli.render.terminal import plural

if TYPE_CHECKING:
    from collections.abc import Sequence

    from pu.importers.pipeline.account import Speaker
    from pu.importers.pipeline.run import Imported

_SPEAKERS_SHOWN = 8
_NAME_CHARACTERS = 40


def account_lines(result: Imported) -> list[str]:
    if not result.speakers:
        return []
    lines = [f"Read as {', '.join(result.formats)}: {_dates(result)}."]
    if any(speaker.name or speaker.role != "other" for speaker in result.speakers):  # Nobody speaks in a contact card.
        lines.append(_who_spoke(result))
    if "already imported" in result.reasons:
        lines.append("What was imported before keeps the dates and speakers that it was given then.")
    return lines


def _who_spoke(result: Imported) -> str:
    if not result.owner and all(speaker.role == "user" for speaker in result.speakers):
        return "No speaker is named, so all of it is taken for yours."
    return f"Speakers: {_listed(result.speakers)}. Taken for you: {_owner(result.speakers)}."


def _dates(result: Imported) -> str:
    if result.first_at is None or result.last_at is None:
        return "no dates"
    span = " to ".join(dict.fromkeys((result.first_at.day(), result.last_at.day())))
    return f"{span}, and {plural(result.undated, 'message')} with no date" if result.undated else span


def _owner(speakers: Sequence[Speaker]) -> str:
    return _listed([speaker for speaker in speakers if speaker.role == "user"], counts=False) or "nobody"


def _listed(speakers: Sequence[Speaker], *, counts: bool = True) -> str:
    shown = [_name(one) + (f" ({one.messages:,})" if counts else "") for one in speakers[:_SPEAKERS_SHOWN]]
    more = f" and {len(speakers) - len(shown):,} more" if len(speakers) > len(shown) else ""
    return ", ".join(shown) + more


def _name(speaker: Speaker) -> str:
    name = " ".join((speaker.name or ("another memory system" if speaker.role == "derived" else "unnamed")).split())
    return name if len(name) <= _NAME_CHARACTERS else name[: _NAME_CHARACTERS - 1] + "…"
