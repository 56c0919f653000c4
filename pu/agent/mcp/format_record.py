"""One record as an item of a reply."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pu.agent.mcp.layout import Data, Item, Line, Ref, clip, listed, name
from pu.model.time import When

if TYPE_CHECKING:
    from pu.facts.claims.proposals import Proposal
    from pu.facts.claims.result import Claim, Quote
    from pu.facts.followups import Followup
    from pu.model.records import Capture
    from pu.recall.associations import Association
    from pu.recall.hits import Fact, Hit

_KINDS = {"ANNOTATE": "note", "FLAG": "doubt"}
_GUESSED = "an agent's inference"


def day(when: When | None) -> str:
    return when.day() if when else "undated"


def aside(*parts: str | Line) -> list[str]:
    inside = listed(parts)
    return [" (", *inside, ")"] if inside else []


def origin(at: When | None, speaker: str | None, role: str, relayed: bool = False) -> list[str]:
    """When words were said, and whose they are."""
    if role == "derived":
        return [day(at), " derived text, nobody's words"]
    who = [name(speaker), *aside(role * (role != "other"))] if speaker and speaker != role else [role]
    return [day(at), " ", *who, ", relayed by an agent" * relayed]


def dates(claim: Claim) -> str:
    return claim.dates() + ", date inferred" * (claim.basis == "inferred")


def value(text: str | None) -> str:
    return "(unset)" if text is None else Data(text)


def _subject(entities: list[str], field: str | None, kind: str, layer: str) -> list[str]:
    labels = (_KINDS.get(kind, ""), layer * (layer != "fact"))
    return listed([listed(map(name, entities)), name(field) if field else "", *labels], " · ")


def quotation(found: Quote) -> Line:
    words = "(no words to show)" if found.text is None else Data(found.text)
    return ["from ", Ref(found.capture), " ", *origin(found.at, found.speaker, found.role, found.relayed), ": ", words]


def claim(found: Claim, *, status: bool = False, quotes: int = 1) -> Item:
    state = found.status + f": {found.reason}" * bool(found.reason and found.reason != "rejected")
    about = (
        state * status,
        dates(found),
        ["phase ", Data(found.phase)] if found.phase else "",
        ["about ", Ref(found.target)] if found.target else "",
        ["corrects ", Ref(found.corrects)] if found.corrects else "",
        ["replaced by ", Ref(found.superseded_by)] if found.superseded_by else "",
        "footprint" * found.footprint,
        _GUESSED * (found.source_layer == "AGENT_INFERENCE"),
        f"confidence {found.confidence:g}" * (found.confidence < 1),
        f"{len(found.quotes)} quotes" * (0 < quotes < len(found.quotes)),
    )
    subject = _subject(found.entities, found.field, found.kind, found.layer)
    return [
        [Ref(found.id), " ", *subject, ": ", value(found.value), *aside(*about)],
        *map(quotation, found.quotes[:quotes]),
        *(["doubted ", Ref(flag.id), ": ", Data(flag.text)] for flag in found.flags),
        *(["against it: ", Ref(id)] for id in found.against),
    ]


def proposal(found: Proposal) -> Item:
    stale = " (stale: this has changed since it was proposed)" * found.stale
    return [*claim(found.claim), *([["would replace ", value(found.old_value), stale]] if found.displaced else [])]


def fact(found: Fact, *, quoted: bool = True) -> Item:
    subject = _subject([found.entity], found.field, found.kind, found.layer)
    about = aside(found.when, _GUESSED * (found.source_layer == "AGENT_INFERENCE"))
    source = [["from ", Ref(found.source), ": ", Data(found.quote)]] if quoted and found.source and found.quote else []
    return [
        [Ref(found.id), " ", *subject, ": ", Data(found.value), *about],
        *source,
        *(["doubted: ", Data(flag)] for flag in found.flags),
    ]


def hit(found: Hit) -> Item:
    words = ["…" * (found.start > 0), Data(found.text), "…" * (found.start + len(found.text) < found.length)]
    lines: list[Line] = [
        [Ref(found.id), " ", *origin(found.at, found.speaker, found.role, found.relayed), ": ", *words]
    ]
    if found.superseded:
        lines.append(["superseded", *(["; now ", Data(clip(found.current, 120))] if found.current else [])])
    for turn in found.turns or ():
        who = origin(None, turn.speaker, turn.role)[1:]
        lines.append(["before " if turn.before else "after ", Ref(turn.id), *who, ": ", Data(turn.text)])
    return lines


def association(found: Association) -> Item:
    said = [" ", *origin(found.at, found.speaker, found.role)] if found.role else []
    path = Data(" → ".join(found.path[:-1]))
    return [[Ref(found.id), *said, ": ", Data(found.text), *aside(["via ", path])]]


def heading_of(found: Capture) -> list[str]:
    about = (
        "secrets masked" * found.masked,
        ["derived from ", Ref(found.derived_from)] if found.derived_from else "",
        ["corrects ", Ref(found.corrects)] if found.corrects else "",
        ["attached to ", Ref(found.attached_to)] if found.attached_to else "",
    )
    return [Ref(found.id), " ", *origin(found.at, found.speaker, found.role, found.via == "agent"), *aside(*about)]


def capture(found: Capture, width: int = 400) -> Item:
    if found.media:
        words = ["attachment ", Data(found.name or ""), *aside(Data(found.media), f"{found.size:,} bytes")]
    elif found.text is None:
        words = ["(its words are damaged, and are not shown)"]
    else:
        words = [Data(found.text[:width]), "…" * (len(found.text) > width)]
    return [[*heading_of(found), ": ", *words]]


def followup(found: Followup, *, context: bool = True) -> Item:
    about = (
        f"due {day(found.due)}",
        "closed" if found.status == "closed" else "overdue" * found.overdue,
        f"every {found.every}" * bool(found.every),
        f"snoozed until {day(found.snoozed_until)}" * bool(found.snoozed_until),
        ["about ", *listed(map(name, found.about))] if found.about else "",
    )
    lines: list[Line] = [[Ref(found.id), " ", Data(found.text), *aside(*about)]]
    if context and found.source and found.context != found.text:
        lines.append(quotation(found.source._replace(text=found.context)))
    return lines
