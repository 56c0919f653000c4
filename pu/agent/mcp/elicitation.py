"""Putting changes to the person in the client's own form, and acting on what they answer."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

from pu.agent.mcp import format_record
from pu.agent.mcp.error_text import explained
from pu.agent.mcp.layout import clip
from pu.agent.quoting import quote
from pu.model.errors import PuError
from pu.model.time import SECOND
from pu.store import clock

if TYPE_CHECKING:
    from pu.archive import Archive
    from pu.facts.claims.proposals import Proposal
    from pu.facts.remember import Remembered

LIFE = 3600 * SECOND
BY = "client dialog"
_MOST = 10  # In one form. Any others wait.


class Dialog(NamedTuple):
    form: dict[str, Any]  # The params of elicitation/create.
    boxes: dict[str, str]  # The proposal that each of its boxes stands for.
    remembered: Remembered
    expires: int


def _question(proposal: Proposal) -> str:
    claim = proposal.claim
    subject = (f"{quote(claim.field)} of " if claim.field else "what is known of ") + quote(claim.entity)
    old, new = ("nothing" if text is None else quote(text) for text in (proposal.old_value, claim.value))
    dates = f" ({format_record.dates(claim)})" if claim.on or claim.since or claim.until else ""
    return f"{'Correct' if claim.corrects else 'Change'} {subject} from {old} to {new}{dates}?"


def _grounds(proposal: Proposal) -> str:
    claim = proposal.claim
    text = "The old one would count as never true. " * bool(claim.corrects)
    text += "This is the agent's inference. " * (claim.source_layer == "AGENT_INFERENCE")
    for source in claim.quotes[-1:]:
        whose = "your words" if source.role == "user" else "words that are not yours"
        text += f"It rests on {whose}{', as the agent relayed them' * source.relayed}: "
        text += quote(clip(source.text or "", 300))
    return text.strip()


def about(remembered: Remembered) -> Dialog | None:
    """The form for the changes that a call proposed. What waits only because it is unsure interrupts nobody."""
    changes = [proposal for proposal in remembered.proposals if proposal.displaced and not proposal.stale][:_MOST]
    if not changes:
        return None
    boxes = {"ok" + f"_{number}" * (number > 1): change for number, change in enumerate(changes, 1)}
    properties = {
        box: {"type": "boolean", "title": clip(_question(change), 120), "default": True}
        for box, change in boxes.items()
    }
    form = {
        "message": "\n\n".join(f"{_question(change)}\n{_grounds(change)}" for change in changes),
        "requestedSchema": {"type": "object", "properties": properties, "required": list(boxes)},
    }
    return Dialog(form, {box: change.id for box, change in boxes.items()}, remembered, clock.now() + LIFE)


def _answers(dialog: Dialog, response: object) -> dict[str, bool]:
    """Only a plain yes or no counts. A client with nobody in front of it answers `cancel`."""
    if not isinstance(response, dict) or clock.now() > dialog.expires:
        return {}
    if response.get("action") == "decline":
        return dict.fromkeys(dialog.boxes.values(), False)
    content = response.get("content")
    if response.get("action") != "accept" or not isinstance(content, dict):
        return {}
    return {id: content[box] for box, id in dialog.boxes.items() if isinstance(content.get(box), bool)}


def settle(archive: Archive, dialog: Dialog, response: object) -> dict[str, list[str]]:
    """Record the person's answers. For each proposal in the form: its status now, then remarks."""
    answers, decided = _answers(dialog, response), {}
    for id in dialog.boxes.values():
        remarks = ["The person has not answered."]
        try:
            if id in answers:
                done = archive.confirm(id, by=BY) if answers[id] else archive.reject(id, by=BY)
                remarks = ["The person accepted it." if answers[id] else "The person said no.", *done.remarks]
        except PuError as error:
            remarks = [f"The person's answer was not recorded. {explained(error)}"]
        # It may have been decided elsewhere while the form was open.
        decided[id] = [getattr(archive.show(id), "status", "PROPOSED"), *remarks]
    return decided
