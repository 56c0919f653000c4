"""Formatting one record as an item of a reply. Most functions here are named for the type of record they take."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from pu.agent.mcp.layout import Item, Line, RecordId, StoredText, clip, join_parts, name_part
from pu.model.time import When

if TYPE_CHECKING:
    from pu.facts.claims.proposals import Proposal
    from pu.facts.claims.result import Claim, Quote
    from pu.facts.followups import Followup
    from pu.model.records import Capture
    from pu.recall.hits import Association, Fact, Hit

_KIND_LABELS = {"ANNOTATE": "note", "FLAG": "doubt"}
_INFERENCE_LABEL = "an agent's inference"
_CURRENT_VALUE_WIDTH = 120
_CAPTURE_WIDTH = 400


def day(when: When | None) -> str:
    return when.day() if when else "undated"


def in_parentheses(*parts: str | Line) -> list[str]:
    """The parts that are not empty, as " (a, b)"; nothing if all are empty."""
    inside = join_parts(parts)
    return [" (", *inside, ")"] if inside else []


def _speaker(speaker: str | None, role: str) -> list[str]:
    """Whose words these are, such as "Mei" or "Ana (user)"."""
    if role == "derived":
        return ["derived text, nobody's words"]
    if not speaker or speaker == role:
        return [role]
    return [name_part(speaker)] if role == "other" else [name_part(speaker), *in_parentheses(role)]


def _attribution(at: When | None, speaker: str | None, role: str, relayed: bool = False) -> list[str]:
    """When words were said, and whose they are."""
    parts = [day(at), " ", *_speaker(speaker, role)]
    if relayed and role != "derived":
        parts.append(", relayed by an agent")
    return parts


def dates(claim: Claim) -> str:
    return f"{claim.dates()}, date inferred" if claim.basis == "inferred" else claim.dates()


def value(text: str | None) -> str:
    return "(unset)" if text is None else StoredText(text)


def _subject(entities: list[str], field: str | None, kind: str, layer: str) -> list[str]:
    """What a claim is about, such as "Mei · employer · doubt"."""
    parts = [
        join_parts(map(name_part, entities)),
        name_part(field) if field else "",
        _KIND_LABELS.get(kind, ""),
        "" if layer == "fact" else layer,
    ]
    return join_parts(parts, " · ")


def quotation(found: Quote) -> Line:
    words = "(no words to show)" if found.text is None else StoredText(found.text)
    return [
        "from ",
        RecordId(found.capture),
        " ",
        *_attribution(found.at, found.speaker, found.role, found.relayed),
        ": ",
        words,
    ]


def _claim_details(found: Claim) -> list[str | Line]:
    """Whatever is notable about a claim besides its subject, value and status."""
    details: list[str | Line] = [dates(found)]
    if found.phase:
        details.append(["phase ", StoredText(found.phase)])
    if found.target:
        details.append(["about ", RecordId(found.target)])
    if found.corrects:
        details.append(["corrects ", RecordId(found.corrects)])
    if found.superseded_by:
        details.append(["replaced by ", RecordId(found.superseded_by)])
    if found.footprint:
        details.append("footprint")
    if found.source_layer == "AGENT_INFERENCE":
        details.append(_INFERENCE_LABEL)
    if found.confidence < 1:
        details.append(f"confidence {found.confidence:g}")
    return details


def claim(found: Claim, *, with_status: bool = False, with_quote: bool = True) -> Item:
    """`with_quote` adds the first quote, and the number of quotes if there are more."""
    details = _claim_details(found)
    if with_status:
        has_own_reason = found.reason and found.reason != "rejected"
        details.insert(0, f"{found.status}: {found.reason}" if has_own_reason else found.status)
    if with_quote and len(found.quotes) > 1:
        details.append(f"{len(found.quotes)} quotes")
    subject = _subject(found.entities, found.field, found.kind, found.layer)
    lines: list[Line] = [[RecordId(found.id), " ", *subject, ": ", value(found.value), *in_parentheses(*details)]]
    if with_quote and found.quotes:
        lines.append(quotation(found.quotes[0]))
    lines += [["doubted ", RecordId(flag.id), ": ", StoredText(flag.text)] for flag in found.flags]
    lines += [["against it: ", RecordId(id)] for id in found.against]
    return lines


def proposal(found: Proposal) -> Item:
    lines = list(claim(found.claim))
    if found.displaced:
        stale = " (stale: this has changed since it was proposed)" if found.stale else ""
        lines.append(["would replace ", value(found.old_value), stale])
    return lines


def fact(found: Fact, *, with_quote: bool = True) -> Item:
    subject = _subject([found.entity], found.field, found.kind, found.layer)
    details = in_parentheses(found.when, _INFERENCE_LABEL if found.source_layer == "AGENT_INFERENCE" else "")
    lines: list[Line] = [[RecordId(found.id), " ", *subject, ": ", StoredText(found.value), *details]]
    if with_quote and found.source and found.quote:
        lines.append(["from ", RecordId(found.source), ": ", StoredText(found.quote)])
    lines += [["doubted: ", StoredText(flag)] for flag in found.flags]
    for change in found.waiting:
        lines.append(
            ["proposed, not yet true ", RecordId(change.id), ": ", value(change.value), *in_parentheses(change.when)]
        )
    return lines


def _title_and_tags(title: str | None, file_name: str | None, tags: Sequence[str]) -> list[Line]:
    labelled = {"title ": title, "file ": file_name, "tags ": ", ".join(tags)}
    return [[label, StoredText(text)] for label, text in labelled.items() if text]


def hit(found: Hit) -> Item:
    words: list[str] = [StoredText(found.text)]
    if found.start > 0:
        words.insert(0, "…")
    if found.start + len(found.text) < found.length:
        words.append("…")
    attribution = _attribution(found.at, found.speaker, found.role, found.relayed)
    if found.file:
        attribution += [", from the file ", name_part(found.file)]
    attribution += in_parentheses(*_title_and_tags(found.title, found.file_name_to_show(), found.tags))
    lines: list[Line] = [[RecordId(found.id), " ", *attribution, ": ", *words]]
    if found.superseded:
        now = ["; now ", StoredText(clip(found.current, _CURRENT_VALUE_WIDTH))] if found.current else []
        lines.append(["superseded", *now])
    elif found.earlier:
        lines.append(["earlier: the first hit is a later statement"])
    if found.weak:
        lines.append(["weak: only near in meaning"])
    for turn in found.turns or ():
        side = "before " if turn.before else "after "
        lines.append([side, RecordId(turn.id), " ", *_speaker(turn.speaker, turn.role), ": ", StoredText(turn.text)])
    return lines


def association(found: Association) -> Item:
    said = [" ", *_attribution(found.at, found.speaker, found.role)] if found.role else []
    path = StoredText(" → ".join(found.path[:-1]))
    return [[RecordId(found.id), *said, ": ", StoredText(found.text), *in_parentheses(["via ", path])]]


def capture_heading(found: Capture) -> list[str]:
    """A capture's id, date, speaker and relations, without its words."""
    details = (
        *_title_and_tags(found.title, None, found.tags),
        "secrets masked" if found.masked else "",
        ["derived from ", RecordId(found.derived_from)] if found.derived_from else "",
        ["corrects ", RecordId(found.corrects)] if found.corrects else "",
        ["attached to ", RecordId(found.attached_to)] if found.attached_to else "",
    )
    attribution = _attribution(found.at, found.speaker, found.role, relayed=found.via == "agent")
    return [RecordId(found.id), " ", *attribution, *in_parentheses(*details)]


def capture(found: Capture, width: int = _CAPTURE_WIDTH) -> Item:
    if found.media:
        words = [
            "attachment ",
            StoredText(found.name or ""),
            *in_parentheses(StoredText(found.media), f"{found.size:,} bytes"),
        ]
    elif found.text is None:
        words = ["(its words are damaged, and are not shown)"]
    else:
        words = [StoredText(found.text[:width]), "…" if len(found.text) > width else ""]
    return [[*capture_heading(found), ": ", *words]]


def followup(found: Followup, *, with_context: bool = True) -> Item:
    details: list[str | Line] = [f"due {day(found.due)}"]
    if found.status == "closed":
        details.append("closed")
    elif found.overdue:
        details.append("overdue")
    if found.every:
        details.append(f"every {found.every}")
    if found.snoozed_until:
        details.append(f"snoozed until {day(found.snoozed_until)}")
    if found.about:
        details.append(["about ", *join_parts(map(name_part, found.about))])
    lines: list[Line] = [[RecordId(found.id), " ", StoredText(found.text), *in_parentheses(*details)]]
    if with_context and found.source and found.context != found.text:
        lines.append(quotation(found.source._replace(text=found.context)))
    return lines
