"""Turning each result of the library into the sections of a reply.

No section mixes layers, so that a hypothesis or an evaluation never stands among facts.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from pu.agent.mcp import format_record
from pu.agent.mcp.format_record import day, in_parentheses
from pu.agent.mcp.layout import Item, Line, RecordId, Section, StoredText, join_parts, left_out_note, name_part
from pu.model.messages import worded
from pu.model.time import When, local
from pu.model.vocabulary import LAYERS, ME
from pu.recall import tally

if TYPE_CHECKING:
    from pu.agent.mcp.elicitation import Resolution
    from pu.facts.claims.proposals import Proposal
    from pu.facts.claims.result import Claim
    from pu.facts.claims.write import Written
    from pu.facts.entities.links import Link
    from pu.facts.entities.pages import EntityPage
    from pu.facts.followups import Followup
    from pu.facts.remember import Remembered
    from pu.model.records import Capture
    from pu.recall.ask import Answer
    from pu.recall.gather import Gathered
    from pu.recall.hits import Fact
    from pu.recall.survey import Survey
    from pu.recall.trace import Trace

_HYPOTHESES_HEADING = "Hypotheses (guesses, not facts)"
_LAYER_HEADINGS = {
    "fact": "Statements and events",
    "evaluation": "Evaluations (opinions)",
    "explanation": "Explanations",
    "hypothesis": _HYPOTHESES_HEADING,
    "unconfirmed": "Unconfirmed",
}
_PROPOSALS_HEADING = "Proposed, not yet true"
_OTHER_SESSIONS_HEADING = "Recent, and perhaps from this conversation (leave any that is not)"
HOW_TO_DECIDE = "Tell the person: only they decide, by running `pu pending` in their own terminal."
_CAPTURE_OUTCOMES = {
    "new": "Kept as ",
    "given": "Read from ",
    "reused": "These words were captured already, as ",
    "repeat": "Done before under this key, so nothing new was written: ",
}
_KNOWN_LABELS = {"evidence": " (known; the quote was added)", "known": " (known)"}  # By the outcome of a write.
_REPLACEMENT_VERBS = {"PROPOSED": "would replace ", "REJECTED": "does not replace "}
_MAX_ALIASES = 20
_MAX_LATEST_CAPTURES = 5
_LATEST_CAPTURE_WIDTH = 200
_MAX_ATTACHMENTS = 10
_MAX_HELD_CLAIMS = 2


def sentence(*parts: str) -> Section:
    """A section of one line, with no heading."""
    return "", [[parts]]


def waiting(count: int) -> list[Section]:
    """The line that opens a read while proposals wait, so that none is out of sight in a client with no dialog."""
    if not count:
        return []
    return [sentence(f"Proposals waiting: {count:,}, listed by personal_open. {HOW_TO_DECIDE}")]


def _facts(heading: str, facts: Iterable[Fact], *, with_quote: bool = True) -> Section:
    return heading, [format_record.fact(fact, with_quote=with_quote) for fact in facts]


def _one_line_list(heading: str, lines: Sequence[str | Line]) -> Section:
    return heading, [[join_parts(lines)]] if lines else []


def _by_layer(heading: str, items: Sequence[tuple[str, Item]]) -> list[Section]:
    """One section for each layer, from pairs of a layer and an item."""
    sections: list[Section] = []
    for layer in LAYERS:
        title = heading if layer == "fact" else f"{heading} ({layer})"
        sections.append((title, [item for item_layer, item in items if item_layer == layer]))
    return sections


def _claims(heading: str, claims: Iterable[Claim], *, with_status: bool = False) -> list[Section]:
    return _by_layer(heading, [(claim.layer, format_record.claim(claim, with_status=with_status)) for claim in claims])


def _unless_empty(sections: list[Section], fallback: str) -> list[Section]:
    """The sections, or the fallback sentence if none of them has an item."""
    return sections if any(items for _, items in sections) else [sentence(fallback)]


def answer(found: Answer) -> list[Section]:
    sections = [
        sentence("Reading ", StoredText(wrong), " as ", StoredText(right), ".")
        for wrong, right in found.respelt.items()
    ]
    said = tally.caveat(found) or "What was said"
    sections += [_facts("Facts", found.facts), (said, [format_record.hit(hit) for hit in found.hits])]
    if total := tally.summary(found, len(found.hits)):
        is_cut_by_n = len(found.hits) + found.left_out.get("hits", 0) < found.total
        sections.append(sentence(total, " A larger n shows more." if is_cut_by_n else ""))
    if found.leads:
        leads = join_parts(map(StoredText, (*found.leads.entities, *found.leads.periods)))
        advice = ["Try other words, or personal_trace from ", *leads, "."] if leads else ["Try other words."]
        sections.append(sentence("No words matched, which does not mean that it never happened. ", *advice))
    sections.append(
        ("Associations (candidates, not answers)", list(map(format_record.association, found.associations)))
    )
    return sections + left_out_note(found.left_out)


def survey(found: Survey) -> list[Section]:
    span = f", said from {day(found.first)} to {day(found.last)}" if found.first else ""
    loops: list[Item] = [
        [
            [
                RecordId(loop.id),
                f" {loop.type}: ",
                StoredText(loop.text),
                *in_parentheses(f"due {day(loop.due)}" if loop.due else ""),
            ]
        ]
        for loop in found.loops
    ]
    return [
        sentence(f"Captures: {found.captures:,}{span}."),
        _one_line_list("Speakers", [[name_part(name)] for name in found.speakers]),
        _one_line_list(
            "Main entities", [[name_part(entity.name), *in_parentheses(entity.type or "")] for entity in found.entities]
        ),
        _facts("Now", found.state, with_quote=False),
        _facts("Timeline", found.timeline, with_quote=False),
        ("Open loops", loops),
        _facts(_HYPOTHESES_HEADING, found.hypotheses, with_quote=False),
        _one_line_list("Recurring words", list(map(name_part, found.words))),
        ("A sample of what was said", list(map(format_record.hit, found.samples))),
        *left_out_note(found.left_out),
    ]


def gathered(found: Gathered) -> list[Section]:
    patterns: list[Item] = []
    for pattern in found.patterns:
        period = f", {pattern.first} to {pattern.last}" if pattern.first else ""
        count = f": {pattern.captures} captures{period}"
        patterns.append([[name_part(pattern.line), " · ", name_part(pattern.word), count]])
    said: list[Item] = []
    for line_of_inquiry in dict.fromkeys(found.lines):
        for result in found.found:
            if result.line == line_of_inquiry:
                first, *rest = format_record.hit(result.hit)
                said.append([[name_part(line_of_inquiry), " · ", *first], *rest])
    sections = [
        _facts("Facts", found.facts),
        ("Counted patterns (counts of a word, not conclusions)", patterns),
        _facts(_HYPOTHESES_HEADING, found.hypotheses),
        ("What was said, by line", said),
        *left_out_note(found.left_out),
    ]
    return _unless_empty(sections, "No words matched along these lines. Give lines of your own.")


def _trace_left_out(found: Trace, n: int) -> list[Section]:
    """The window is cut by `n` first, and then by the budget. The advice names whichever did."""
    beyond_n = max(len(found.window) + found.left_out.get("window", 0) - n, 0)
    if not beyond_n:
        return left_out_note(found.left_out)
    advice = "A larger n, or a shorter period, shows more."
    is_cut_by_budget = found.left_out != {"window": beyond_n}
    return left_out_note(found.left_out, f"{advice} So does a larger budget." if is_cut_by_budget else advice)


def traced(found: Trace, n: int) -> list[Section]:
    windows = {"Before": found.before, "Window": found.window, "After": found.after}
    sections = [
        _one_line_list(
            "Linked", [[name_part(entity.name), *in_parentheses(StoredText(entity.how))] for entity in found.entities]
        ),
        _facts("Events", found.events, with_quote=False),
        *((heading, list(map(format_record.hit, hits))) for heading, hits in windows.items()),
        *([sentence("To browse on, trace an id above.")] if found.before or found.after else []),
        *_trace_left_out(found, n),
    ]
    return _unless_empty(sections, "Nothing leads on from that. Try a name, a date or other words.")


def _link(entity_name: str, link: Link) -> Item:
    first, second = (entity_name, link.entity) if link.outward else (link.entity, entity_name)
    label = StoredText(link.label) if link.label else "—"
    return [join_parts([name_part(first), label, name_part(second)], " ")]


def _most_salient_first(claims: list[Claim]) -> list[Item]:
    ranked = sorted(claims, key=lambda claim: (claim.salience, claim.recorded), reverse=True)
    return [format_record.claim(claim) for claim in ranked]


def entity(page: EntityPage, history: Sequence[Claim]) -> list[Section]:
    """No claim is shown twice: a doubt stands under the claim it is about, and History has only the rest."""
    state = page.entity
    statements = [claim for claims in state.statements.values() for claim in claims]
    current = [*state.values(), *statements]
    flags_under_claims = {flag.id for claim in current for flag in claim.flags}
    shown = {claim.id for claim in (*current, *state.upcoming, *state.notes, *state.flags, *state.proposals)}
    id_prefix = [] if state.id == ME or not page.declared else [RecordId(state.id), " "]
    kind = (state.type or "") if page.declared else "not a declared entity; only seen in captures"
    aliases = ["also ", *join_parts(map(name_part, state.aliases[:_MAX_ALIASES]))] if state.aliases else ""
    latest = [format_record.capture(capture, _LATEST_CAPTURE_WIDTH) for capture in page.captures[:_MAX_LATEST_CAPTURES]]
    return [
        sentence(*id_prefix, name_part(state.name), *in_parentheses(kind, aliases)),
        ("Fields", [format_record.claim(claim) for claim in state.values()]),
        *((_LAYER_HEADINGS[layer], _most_salient_first(claims)) for layer, claims in state.statements.items()),
        *_claims("Still to come", state.upcoming),
        *_claims("Notes", state.notes),
        *_claims("Open doubts", (flag for flag in state.flags if flag.id not in flags_under_claims)),
        *_claims(_PROPOSALS_HEADING, state.proposals),
        *_claims("History", (claim for claim in reversed(history) if claim.id not in shown), with_status=True),
        ("Links", [_link(state.name, link) for link in state.links]),
        ("Follow-ups", list(map(format_record.followup, state.followups))),
        ("Latest captures (some may be out of date)", latest),
    ]


def claim(found: Claim) -> list[Section]:
    decisions: list[Item] = []
    for decision in found.decisions:
        line = [f"{day(When(local(decision.recorded)))} {decision.action} by ", StoredText(decision.by)]
        if decision.reason:
            line += [": ", StoredText(decision.reason)]
        decisions.append([line])
    return [
        ("", [format_record.claim(found, with_status=True, with_quote=False)]),
        sentence(f"Recorded {day(When(local(found.recorded)))}; {found.source_layer}; salience {found.salience}."),
        ("Quotes", [[format_record.quotation(quote)] for quote in found.quotes]),
        ("Decisions", decisions),
        ("Notes", [[[RecordId(note.id), " ", StoredText(note.text)]] for note in found.notes]),
    ]


def passage(found: Capture, attachments: Sequence[Capture], start: int, end: int) -> list[Section]:
    """Characters `start` to `end` of a capture that has words."""
    text = found.text or ""
    sections = [
        sentence(*format_record.capture_heading(found), ", checked against its hash:"),
        sentence(StoredText(text[start:end])),
    ]
    extent = f"Characters {start} to {end} of {len(text)}."
    if end < len(text):
        sections.append(sentence(f"{extent} For more, give offset {end}."))
    elif start:
        sections.append(sentence(extent))
    attachment_ids = [RecordId(attachment.id) for attachment in attachments[:_MAX_ATTACHMENTS]]
    return [*sections, _one_line_list("Attachments", attachment_ids)]


def open_items(followups: Sequence[Followup], proposals: Sequence[Proposal], flags: Sequence[Claim]) -> list[Section]:
    sections = [
        ("Follow-ups", list(map(format_record.followup, followups))),
        *_by_layer(_PROPOSALS_HEADING, [(one.claim.layer, format_record.proposal(one)) for one in proposals]),
        *([sentence(HOW_TO_DECIDE)] if proposals else []),
        *_claims("Open doubts", flags),
    ]
    return _unless_empty(sections, "Nothing is due, waiting or in doubt.")


def open_captures(captures: Sequence[Capture], others: Sequence[Capture]) -> list[Section]:
    """`others` are open under another session's name, which may be this conversation's."""
    if not captures and not others:
        return [sentence("Passed: this session has no open capture.")]
    advice = "Close each with personal_remember: its capture id, and claims or a reason."
    return [
        sentence(f"Not passed: {len(captures) + len(others)} open. {advice}"),
        ("", [format_record.capture(one) for one in captures]),
        (_OTHER_SESSIONS_HEADING, [format_record.capture(one) for one in others]),
    ]


def _written_claim(written: Written, proposal: Proposal | None, resolution: Resolution | None) -> Item:
    """One claim of a personal_remember call: its status, what it replaces, and any remarks."""
    if written.claim is None:
        return [[RecordId(written.id), " Recorded, for the person alone to see."]]
    status = resolution.status if resolution else written.status
    remarks = resolution.remarks if resolution else written.remarks
    first, *rest = format_record.claim(written.claim, with_quote=False)
    lines: list[Line] = [[status, _KNOWN_LABELS.get(written.outcome, ""), " ", *first], *rest]
    if proposal and proposal.displaced:
        lines.append([_REPLACEMENT_VERBS.get(status, "replaces "), format_record.value(proposal.old_value)])
    elif written.outcome == "new":  # Similar claims let the agent see a repeat or a contradiction that pu cannot.
        for other in written.held[:_MAX_HELD_CLAIMS]:
            is_same_field = other.field and other.field == written.claim.field
            label = "same field: " if is_same_field else "related, not the same: "
            lines.append([label, *format_record.claim(other, with_status=True, with_quote=False)[0]])
    return [*lines, *([worded(remark, "agent")] for remark in remarks)]


def remembered(found: Remembered, resolutions: Mapping[str, Resolution]) -> list[Section]:
    """`resolutions` says what became of each proposal that the person was asked about, by its id."""
    if found.outcome == "skipped":
        return [
            sentence(
                "Not kept: it reads as technical or throwaway talk. If it is personal, call again with keep: true."
            )
        ]

    def state(id: str) -> str:
        return "still open" if id in found.open else "closed"

    sections = []
    if found.capture:
        details = in_parentheses(
            state(found.capture),
            "secrets masked" if found.masked else "",
            "a footprint" if found.tier == "footprint" else "",
        )
        sections.append(sentence(_CAPTURE_OUTCOMES[found.outcome], RecordId(found.capture), *details, "."))
    sections += [sentence("Attachment ", RecordId(id), *in_parentheses(state(id)), ".") for id in found.attachments]
    if found.capture in found.open:
        sections.append(sentence("To close the message, call again with its capture id, and claims or a reason."))
    if set(found.attachments) & set(found.open):
        sections.append(
            sentence("To close an attachment, give attachments: [{capture, and a description or a reason}].")
        )
    proposals = {proposal.id: proposal for proposal in found.proposals}
    if any(id not in resolutions or resolutions[id].status == "PROPOSED" for id in proposals):
        sections.append(sentence(f"What is PROPOSED is not in effect. {HOW_TO_DECIDE}"))
    claims = []
    for written in found.claims:
        layer = written.claim.layer if written.claim else "fact"
        claims.append((layer, _written_claim(written, proposals.get(written.id), resolutions.get(written.id))))
    return [
        *sections,
        *_by_layer("Claims", claims),
        ("Follow-ups", [format_record.followup(followup, with_context=False) for followup in found.followups]),
        ("", [[[f"Note: {worded(remark, 'agent')}"]] for remark in found.remarks]),
    ]
