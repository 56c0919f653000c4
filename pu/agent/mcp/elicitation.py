"""MCP elicitation: asking the person about proposed changes in the client's own form, and recording the answers."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

from pu.agent.mcp import format_record
from pu.agent.mcp.error_text import format_error
from pu.agent.mcp.layout import clip
from pu.model.errors import PuError
from pu.model.messages import worded
from pu.model.time import SECOND
from pu.store import clock
from pu.text.quoting import quote

if TYPE_CHECKING:
    from pu.archive import Archive
    from pu.facts.claims.proposals import Proposal
    from pu.facts.remember import Remembered

_LIFETIME = 3600 * SECOND  # A later answer decides nothing.
_DECIDED_BY = "client dialog"
_MAX_CHANGES = 10  # In one form. Any others go on waiting as proposals.
_TITLE_WIDTH = 120
_QUOTE_WIDTH = 300


class Dialog(NamedTuple):
    """A form with one checkbox for each proposed change."""

    form: dict[str, Any]  # The params of elicitation/create.
    checkboxes: dict[str, str]  # The id of the proposal that each stands for, by its name in the form.
    remembered: Remembered  # The result of the call that proposed the changes.
    expires: int


class Resolution(NamedTuple):
    """What became of a proposal that was in a form."""

    status: str
    remarks: list[str]


def _question(proposal: Proposal) -> str:
    claim = proposal.claim
    subject = (f"{quote(claim.field)} of " if claim.field else "what is known of ") + quote(claim.entity)
    old, new = ("nothing" if text is None else quote(text) for text in (proposal.old_value, claim.value))
    dates = f" ({format_record.dates(claim)})" if claim.on or claim.since or claim.until else ""
    return f"{'Correct' if claim.corrects else 'Change'} {subject} from {old} to {new}{dates}?"


def _explanation(proposal: Proposal) -> str:
    """What the person should know before answering: what a correction means, and which words the change rests on."""
    claim = proposal.claim
    sentences = []
    if claim.corrects:
        sentences.append("The old one would count as never true.")
    if claim.source_layer == "AGENT_INFERENCE":
        sentences.append("This is the agent's inference.")
    if claim.quotes:
        source = claim.quotes[-1]
        whose = "your words" if source.role == "user" else "words that are not yours"
        if source.relayed:
            whose += ", as the agent relayed them"
        sentences.append(f"It rests on {whose}: {quote(clip(source.text or '', _QUOTE_WIDTH))}")
    return " ".join(sentences)


def build_dialog(remembered: Remembered) -> Dialog | None:
    """The form for a call's proposals that would replace something known. Others are not worth an interruption."""
    changes = [proposal for proposal in remembered.proposals if proposal.displaced and not proposal.stale]
    changes = changes[:_MAX_CHANGES]
    if not changes:
        return None
    checkboxes = {}
    properties = {}
    for number, change in enumerate(changes, 1):
        name = "ok" if number == 1 else f"ok_{number}"
        checkboxes[name] = change.id
        properties[name] = {"type": "boolean", "title": clip(_question(change), _TITLE_WIDTH), "default": True}
    form = {
        "message": "\n\n".join(f"{_question(change)}\n{_explanation(change)}" for change in changes),
        "requestedSchema": {"type": "object", "properties": properties, "required": list(checkboxes)},
    }
    return Dialog(form, checkboxes, remembered, expires=clock.now() + _LIFETIME)


def _answers(dialog: Dialog, response: object) -> dict[str, bool]:
    """Each box that came back ticked or cleared, by proposal id.

    `cancel` and `decline` answer nothing: clients send both by themselves, without showing anyone the form.
    """
    if not isinstance(response, dict) or clock.now() > dialog.expires:
        return {}
    content = response.get("content")
    if response.get("action") != "accept" or not isinstance(content, dict):
        return {}
    return {id: content[name] for name, id in dialog.checkboxes.items() if isinstance(content.get(name), bool)}


def _record_answer(archive: Archive, id: str, accepted: bool) -> list[str]:
    """Confirm or reject one proposal, and return remarks for the agent."""
    try:
        decided = archive.confirm(id, by=_DECIDED_BY) if accepted else archive.reject(id, by=_DECIDED_BY)
    except PuError as error:
        return [f"The person's answer was not recorded. {format_error(error)}"]
    answer = "The person accepted it." if accepted else "The person said no."
    return [answer, *(worded(remark, "agent") for remark in decided.remarks)]


def record_answers(archive: Archive, dialog: Dialog, response: object) -> dict[str, Resolution]:
    """Record the person's answers, and say what became of each proposal in the form, by its id."""
    answers = _answers(dialog, response)
    resolutions = {}
    for id in dialog.checkboxes.values():
        remarks = _record_answer(archive, id, answers[id]) if id in answers else ["The person has not answered."]
        # The status is read afresh, since the proposal may have been decided elsewhere while the form was open.
        resolutions[id] = Resolution(getattr(archive.show(id), "status", "PROPOSED"), remarks)
    return resolutions
