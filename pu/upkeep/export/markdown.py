"""The archive as a folder of linked Markdown pages, which opens in Obsidian. Stored words are escaped, so stay text."""

import json
import os
import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import groupby

from pu.facts import replay
from pu.facts.claims.result import Claim, present_all
from pu.facts.entities import mentions
from pu.facts.state import FactState
from pu.model.entities import Entity
from pu.model.records import SHORT_ID, Capture
from pu.model.time import local, utc
from pu.store import platform
from pu.store.index.view import View
from pu.upkeep.export.run import Source

_HEADINGS = {"fact": "Statements", "hypothesis": "Hypotheses (guesses, not facts)", "unconfirmed": "Unconfirmed"}
_RESERVED = r"(?i)con|prn|aux|nul|com\d|lpt\d|index|undated|\d{4}-\d\d(-\d\d)?|"
_LINKED = 50


def escaped(text: str) -> str:
    text = re.sub(r"[\\`*_\[\]#|$~^]|(?<=%)%|(?<==)=|(?m:^ {0,3}[-+=])", lambda m: m[0][:-1] + "\\" + m[0][-1], text)
    return text.replace("&", "&amp;").replace("<", "&lt;").replace("\0", "␀")


def _one_line(text: str | None) -> str:
    return escaped(" ".join((text or "").split()))


def _page_names(entities: list[Entity]) -> dict[str, str]:
    """A name for each page that every file system and Obsidian allow, and that differs from the rest in any case."""
    names: dict[str, str] = {}
    taken: set[str] = set()
    for entity in entities:
        name = unicodedata.normalize("NFC", re.sub(r'[\0-\x1f\\/:*?"<>|#^\[\]%`]', " ", entity.name))
        name = " ".join(name.split())[:50].strip(". ")
        if name.casefold() in taken or re.fullmatch(_RESERVED, name.split(".")[0]):
            name = f"{entity.id[:SHORT_ID]} {name}".strip()
        taken.add(name.casefold())
        names[entity.id] = name
    return names


def _day(capture: Capture) -> str:
    """Its page. An undated capture is not filed under the day that it was recorded."""
    if capture.at is None:
        return "Undated"
    return capture.at.calendar() if capture.at.unit != "instant" else local(utc(capture.at.first)).date().isoformat()


class _Pages:
    def __init__(self, view: View) -> None:
        self.memory = FactState(view)
        self.entities = replay.chosen(self.memory, None)
        self.names = _page_names(self.entities)
        self.named_in: dict[int, list[str]] = {}  # By a capture's position, the pages that it is linked to.

    def _source(self, id: str) -> str:
        capture = self.memory.view.capture(id, text=False)
        return f"[[{_day(capture)}#^{id}|source]]" if capture else ""

    def _claim(self, claim: Claim, entity: Entity) -> Iterator[str]:
        text = f"**{_one_line(claim.field)}**: " * bool(claim.field) + _one_line(claim.value or "(unset)")
        dates = [
            f"{word}{date}" for word, date in (("", claim.on), ("since ", claim.since), ("until ", claim.until)) if date
        ]
        others = [f"[[{self.names[id]}]]" for id in claim.entity_ids if id != entity.id and id in self.names]
        named = self.memory.find_entities(claim.value or "") if claim.kind == "PATCH" else []
        others += [f"[[{self.names[other.id]}]]" for other in named if other.id in self.names and other.id != entity.id]
        details = ", ".join([*dates, *others, *([claim.status.lower()] if claim.status != "APPLIED" else [])])
        yield f"- {text}" + f" ({details})" * bool(details)
        for quote in claim.quotes[:3]:
            derived = "(derived) " * (quote.role == "derived")
            yield f"  - {derived}{_one_line(quote.text)[:500]} {self._source(quote.capture)}"

    def entity(self, entity: Entity) -> Iterator[str]:
        state = self.memory
        picture = replay.picture(state, entity)
        yield from (
            "---",
            f"type: {json.dumps(entity.type)}",
            f"aliases: {json.dumps(entity.aliases, ensure_ascii=False)}",
            "---",
        )
        yield f"# {_one_line(entity.name)}"
        past = present_all(
            state,
            (c for c in state.about(entity) if c.in_force and not state.is_current(c) and c.start <= state.on),
        )
        sections = {"Fields": list(picture.fields.values())}
        sections |= {_HEADINGS.get(layer, layer.title() + "s"): claims for layer, claims in picture.statements.items()}
        sections |= {"Still to come": picture.upcoming, "Notes": picture.notes, "Doubts": picture.flags}
        sections |= {"Proposed": picture.proposals, "Earlier": [claim for claim in past if claim.layer == "fact"]}
        lines = {
            heading: [line for claim in claims for line in self._claim(claim, entity)]
            for heading, claims in sections.items()
        }
        lines["Links"] = [
            f"- {_one_line(link.label)} [[{self.names[link.entity_id]}]]"
            if link.outward
            else f"- [[{self.names[link.entity_id]}]] {_one_line(link.label)}"
            for link in picture.links
            if link.entity_id in self.names
        ]
        lines["Follow-ups"] = [f"- [ ] {_one_line(loop.text)} (due {loop.due})" for loop in picture.followups]
        days: dict[str, None] = {}
        for capture in mentions.linked(state, entity):
            self.named_in.setdefault(capture.position, []).append(self.names[entity.id])
            days[_day(capture)] = None
        lines["Named on"] = [f"- [[{day}]]" for day in list(days)[:_LINKED]]
        for heading, some in lines.items():
            yield from ("", f"## {heading}", *some) if some else ()


def _entry(source: Source, capture: Capture, named: list[str], folder: str) -> Iterator[str]:
    time = f"{local(utc(capture.at.first)):%H:%M} " if capture.at and capture.at.unit == "instant" else ""
    speaker = (
        "(derived)" if capture.role == "derived" else capture.speaker or {"user": "me"}.get(capture.role, capture.role)
    )
    yield " ".join((f"**{time}{_one_line(speaker)}**", *(f"[[{name}]]" for name in named)))
    yield ""
    if capture.media:
        yield f"> ![[{source.copy(capture, os.path.join(folder, 'Attachments'))}]] {_one_line(capture.name)}"
    else:
        yield from (f"> {line}" for line in re.split(r"\r\n?|\n", escaped(capture.text or "").rstrip()))
    yield from ("", f"^{capture.id}", "")


def _write(path: str, lines: Iterable[str]) -> None:
    platform.make_folder(os.path.dirname(path))
    platform.touch(path)
    with open(path, "w", encoding="utf-8", newline="\n") as page:
        page.writelines(line + "\n" for line in lines)


def write_vault(source: Source, folder: str) -> None:
    def write_entities(view: View) -> tuple[_Pages, list[tuple[str, int]]]:
        pages = _Pages(view)
        for entity in pages.entities:
            _write(os.path.join(folder, "Entities", pages.names[entity.id] + ".md"), pages.entity(entity))
        return pages, [(_day(capture), capture.position) for capture in view.select(order="moment, n", text=False)]

    pages, days = source.read(write_entities)
    source.counts |= {"entity": len(pages.entities), "capture": 0}
    days.sort(key=lambda day: day[0])
    captures = (capture for capture, _ in source.captures([position for _, position in days]))
    for day, some in groupby(captures, _day):
        entries = (line for c in some for line in _entry(source, c, pages.named_in.get(c.position, []), folder))
        _write(os.path.join(folder, "Captures", day + ".md"), (f"# {day}", "", *entries))
    index = [
        "# Index",
        "",
        "## Entities",
        *(f"- [[{name}]]" for name in sorted(pages.names.values(), key=str.casefold)),
    ]
    _write(os.path.join(folder, "Index.md"), [*index, "", "## Days", *(f"- [[{day}]]" for day in dict(days))])
