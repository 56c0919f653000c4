"""Each result of the library as the sections of a reply. No section mixes layers."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from pu.agent.mcp import format_record
from pu.agent.mcp.error_text import reworded
from pu.agent.mcp.format_record import aside, day
from pu.agent.mcp.layout import Data, Item, Line, Ref, Section, left_out, listed, name
from pu.model.time import When, local
from pu.model.vocabulary import LAYERS, ME

if TYPE_CHECKING:
    from pu.facts.claims.proposals import Proposal
    from pu.facts.claims.result import Claim
    from pu.facts.claims.write import Written
    from pu.facts.entities.pages import EntityPage
    from pu.facts.followups import Followup
    from pu.facts.remember import Remembered
    from pu.model.records import Capture
    from pu.recall.ask import Answer
    from pu.recall.gather import Gathered
    from pu.recall.hits import Fact
    from pu.recall.survey import Survey
    from pu.recall.trace import Trace

_GUESSES = "Hypotheses (guesses, not facts)"
_STATEMENTS = {
    "fact": "Statements and events",
    "evaluation": "Evaluations (opinions)",
    "explanation": "Explanations",
    "hypothesis": _GUESSES,
    "unconfirmed": "Unconfirmed",
}
_WAITING = "Proposed, not yet true"
_CAPTURED = {
    "new": "Kept as ",
    "given": "Read from ",
    "reused": "These words were captured already, as ",
    "repeat": "Done before under this key, so nothing new was written: ",
}


def say(*parts: str) -> Section:
    return "", [[parts]]


def _facts(heading: str, facts: Iterable[Fact], *, quoted: bool = True) -> Section:
    return heading, [format_record.fact(fact, quoted=quoted) for fact in facts]


def _names(heading: str, lines: Sequence[str | Line]) -> Section:
    return heading, [[listed(lines)]] if lines else []


def _by_layer(heading: str, items: Sequence[tuple[str, Item]]) -> list[Section]:
    return [
        (heading + f" ({layer})" * (layer != "fact"), [item for its, item in items if its == layer]) for layer in LAYERS
    ]


def _claims(heading: str, claims: Iterable[Claim], *, status: bool = False) -> list[Section]:
    return _by_layer(heading, [(claim.layer, format_record.claim(claim, status=status)) for claim in claims])


def _or_else(sections: list[Section], *nothing: str) -> list[Section]:
    return sections if any(items for _, items in sections) else [say(*nothing)]


def answer(found: Answer) -> list[Section]:
    sections = [say("Reading ", Data(wrong), " as ", Data(right), ".") for wrong, right in found.respelt.items()]
    sections += [_facts("Facts", found.facts), ("What was said", [format_record.hit(hit) for hit in found.hits])]
    if found.leads:
        leads = listed(map(Data, (*found.leads.entities, *found.leads.periods)))
        advice = ["Try other words", *([", or personal_trace from ", *leads] if leads else []), "."]
        sections.append(say("No words matched, which does not mean that it never happened. ", *advice))
    sections.append(
        ("Associations (candidates, not answers)", list(map(format_record.association, found.associations)))
    )
    return sections + left_out(found.left_out)


def survey(found: Survey) -> list[Section]:
    span = f", said from {day(found.first)} to {day(found.last)}" if found.first else ""
    loops: list[Item] = [
        [[Ref(loop.id), f" {loop.type}: ", Data(loop.text), *aside(f"due {day(loop.due)}" * bool(loop.due))]]
        for loop in found.loops
    ]
    return [
        say(f"Captures: {found.captures:,}{span}."),
        _names("Main entities", [[name(entity.name), *aside(entity.type or "")] for entity in found.entities]),
        _facts("Now", found.state, quoted=False),
        _facts("Timeline", found.timeline, quoted=False),
        ("Open loops", loops),
        _facts(_GUESSES, found.hypotheses, quoted=False),
        _names("Recurring words", list(map(name, found.words))),
        ("A sample of what was said", list(map(format_record.hit, found.samples))),
        *left_out(found.left_out),
    ]


def gathered(found: Gathered) -> list[Section]:
    patterns: list[Item] = [
        [[name(p.line), " · ", name(p.word), f": {p.captures} captures", f", {p.first} to {p.last}" * bool(p.first)]]
        for p in found.patterns
    ]
    said: list[Item] = [
        [[name(line), " · ", *first], *rest]
        for line in dict.fromkeys(found.lines)
        for first, *rest in (format_record.hit(one.hit) for one in found.found if one.line == line)
    ]
    sections = [
        _facts("Facts", found.facts),
        ("Counted patterns (counts of a word, not conclusions)", patterns),
        _facts(_GUESSES, found.hypotheses),
        ("What was said, by line", said),
        *left_out(found.left_out),
    ]
    return _or_else(sections, "No words matched along these lines. Give lines of your own.")


def traced(found: Trace) -> list[Section]:
    windows = {"Before": found.before, "Window": found.window, "After": found.after}
    sections = [
        _names("Linked", [[name(entity.name), *aside(Data(entity.how))] for entity in found.entities]),
        _facts("Events", found.events, quoted=False),
        *((heading, list(map(format_record.hit, hits))) for heading, hits in windows.items()),
        *([say("To browse on, trace an id above.")] if found.before or found.after else []),
        *left_out(found.left_out),
    ]
    return _or_else(sections, "Nothing leads on from that. Try a name, a date or other words.")


def entity(page: EntityPage, history: Sequence[Claim]) -> list[Section]:
    picture = page.entity
    statements = [claim for claims in picture.statements.values() for claim in claims]
    held = [*picture.fields.values(), *statements]
    beside = {flag.id for claim in held for flag in claim.flags}
    shown = {claim.id for claim in (*held, *picture.upcoming, *picture.notes, *picture.flags, *picture.proposals)}
    aliases = ["also ", *listed(map(name, picture.aliases[:20]))] if picture.aliases else ""
    links: list[Item] = []
    for link in picture.links:
        first, second = (picture.name, link.entity) if link.outward else (link.entity, picture.name)
        links.append([listed([name(first), Data(link.label) if link.label else "—", name(second)], " ")])

    def weightiest(claims: list[Claim]) -> list[Item]:
        ranked = sorted(claims, key=lambda claim: (claim.salience, claim.recorded), reverse=True)
        return [format_record.claim(claim) for claim in ranked]

    return [
        say(
            *([] if picture.id == ME else [Ref(picture.id), " "]),
            name(picture.name),
            *aside(picture.type or "", aliases),
        ),
        ("Fields", [format_record.claim(claim) for claim in picture.fields.values()]),
        *((_STATEMENTS[layer], weightiest(claims)) for layer, claims in picture.statements.items()),
        *_claims("Still to come", picture.upcoming),
        *_claims("Notes", picture.notes),
        *_claims("Open doubts", (flag for flag in picture.flags if flag.id not in beside)),
        *_claims(_WAITING, picture.proposals),
        *_claims("History", (claim for claim in reversed(history) if claim.id not in shown), status=True),
        ("Links", links),
        ("Follow-ups", list(map(format_record.followup, picture.followups))),
        ("Latest captures (some may be out of date)", [format_record.capture(one, 200) for one in page.captures[:5]]),
    ]


def claim(found: Claim) -> list[Section]:
    decisions: list[Item] = [
        [[f"{day(When(local(d.recorded)))} {d.action} by ", Data(d.by), *([": ", Data(d.reason)] if d.reason else [])]]
        for d in found.decisions
    ]
    return [
        ("", [format_record.claim(found, status=True, quotes=0)]),
        say(f"Recorded {day(When(local(found.recorded)))}; {found.source_layer}; salience {found.salience}."),
        ("Quotes", [[format_record.quotation(quote)] for quote in found.quotes]),
        ("Decisions", decisions),
        ("Notes", [[[Ref(note.id), " ", Data(note.text)]] for note in found.notes]),
    ]


def passage(found: Capture, attachments: Sequence[Capture], start: int, end: int) -> list[Section]:
    """Characters `start` to `end` of a capture that has words."""
    text = found.text or ""
    place = f"Characters {start} to {end} of {len(text)}." + f" For more, give offset {end}." * (end < len(text))
    return [
        say(*format_record.heading_of(found), ", checked against its hash:"),
        say(Data(text[start:end])),
        *([say(place)] if start or end < len(text) else []),
        _names("Attachments", [Ref(attachment.id) for attachment in attachments[:10]]),
    ]


def open_items(followups: Sequence[Followup], proposals: Sequence[Proposal], flags: Sequence[Claim]) -> list[Section]:
    sections = [
        ("Follow-ups", list(map(format_record.followup, followups))),
        *_by_layer(_WAITING, [(one.claim.layer, format_record.proposal(one)) for one in proposals]),
        *([say("Only the person decides a proposal, with `pu pending` in a terminal.")] if proposals else []),
        *_claims("Open doubts", flags),
    ]
    return _or_else(sections, "Nothing is due, waiting or in doubt.")


def checked(captures: Sequence[Capture]) -> list[Section]:
    if not captures:
        return [say("Passed: this session has no open capture.")]
    advice = "Close each with personal_remember: its capture id, and claims or a reason."
    return [say(f"Not passed: {len(captures)} open. {advice}"), ("", [format_record.capture(one) for one in captures])]


def _written(one: Written, waiting: Mapping[str, Proposal], decided: Mapping[str, Sequence[str]]) -> Item:
    if one.claim is None:
        return [[Ref(one.id), " Recorded, for the person alone to see."]]
    first, *rest = format_record.claim(one.claim, quotes=0)
    state, *remarks = decided.get(one.id) or (one.status, *one.remarks)
    known = {"evidence": " (known; the quote was added)", "known": " (known)"}.get(one.outcome, "")
    lines: list[Line] = [[state + known + " ", *first], *rest]
    if (proposal := waiting.get(one.id)) and proposal.displaced:
        verb = {"PROPOSED": "would replace ", "REJECTED": "does not replace "}.get(state, "replaces ")
        lines.append([verb, format_record.value(proposal.old_value)])
    elif one.outcome == "new":  # So that the agent can see a repeat or a contradiction that pu cannot.
        lines += [["already held: ", *format_record.claim(other, status=True, quotes=0)[0]] for other in one.held[:2]]
    return [*lines, *([reworded(remark)] for remark in remarks)]


def remembered(found: Remembered, decided: Mapping[str, Sequence[str]]) -> list[Section]:
    """`decided` has, for each proposal that was put to the person, its status now and any remarks."""
    if found.outcome == "skipped":
        return [
            say("Not kept: it reads as technical or throwaway talk. If it is personal, call again with keep: true.")
        ]

    def state(id: str) -> str:
        return "still open" if id in found.open else "closed"

    sections = []
    if found.capture:
        about = aside(
            state(found.capture), "secrets masked" * found.masked, "a footprint" * (found.tier == "footprint")
        )
        sections.append(say(_CAPTURED[found.outcome], Ref(found.capture), *about, "."))
    sections += [say("Attachment ", Ref(id), *aside(state(id)), ".") for id in found.attachments]
    if found.capture in found.open:
        sections.append(say("To close the message, call again with its capture id, and claims or a reason."))
    if set(found.attachments) & set(found.open):
        sections.append(say("To close an attachment, give attachments: [{capture, and a description or a reason}]."))
    waiting = {proposal.id: proposal for proposal in found.proposals}
    if any(decided.get(id, ["PROPOSED"])[0] == "PROPOSED" for id in waiting):
        sections.append(say("What is PROPOSED is not in effect. Tell the person; `pu pending` lets them decide."))
    claims = [(one.claim.layer if one.claim else "fact", _written(one, waiting, decided)) for one in found.claims]
    return [
        *sections,
        *_by_layer("Claims", claims),
        ("Follow-ups", [format_record.followup(loop, context=False) for loop in found.followups]),
        ("", [[[f"Note: {reworded(remark)}"]] for remark in found.remarks]),
    ]
