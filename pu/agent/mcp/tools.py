"""The tools: each takes checked arguments, calls the library as an agent, and lays out the result."""

from __future__ import annotations

import os
from bisect import bisect_right
from collections.abc import Callable
from typing import Any, NamedTuple

from pu.agent.mcp import arguments as schema
from pu.agent.mcp import elicitation as dialog
from pu.agent.mcp import format_record, replies, tool_list
from pu.agent.mcp.elicitation import Dialog
from pu.agent.mcp.error_text import explained
from pu.agent.mcp.layout import Ref, Sheet
from pu.agent.quoting import framed
from pu.archive import Archive
from pu.facts.claims.result import Claim
from pu.facts.entities.pages import EntityPage
from pu.facts.followups import Followup
from pu.facts.remember import Remembered
from pu.facts.remember_request import Attachment, ClaimInput, FollowupInput, LinkInput, Mention, RememberRequest
from pu.model import limits
from pu.model.errors import NotFoundError, PuError, UsageError, quoted
from pu.model.records import Capture
from pu.store import location
from pu.text import masking
from pu.text.memory_frame import without_recalled

BUDGET, WIDE_BUDGET = 6_000, 12_000
LEAST_BUDGET, MOST_BUDGET = 500, 48_000
_MOST_HITS = 100
_OFF = "The person has excluded this folder: nothing is remembered or recalled here. Go on without memory."
_LAPSED = (
    "Error [bad-state]: This answer belongs to no open dialog, so it decided nothing. What the first call wrote is"
    " kept: do not send it again. personal_open lists the proposals that still wait."
)


class Outcome(NamedTuple):
    text: str
    failed: bool = False
    dialog: Dialog | None = None  # What to ask the person first, if the client can. `text` is for when it cannot.


class Call(NamedTuple):
    archive: Archive
    sheet: Sheet
    session: str
    budget: int


class Tools:
    """Each call opens the archive and reads the settings afresh, and so sees whatever other processes have done."""

    def __init__(self, open_archive: Callable[[], Archive]) -> None:
        self._open_archive = open_archive
        self._session = os.environ.get("CLAUDE_CODE_SESSION_ID", "").strip() or f"mcp-{os.urandom(6).hex()}"

    def call(self, name: str, arguments: dict[str, Any]) -> Outcome:
        def job(archive: Archive) -> Outcome:
            given = schema.conformed(arguments, tool_list.SCHEMAS[name])
            wide = given.get("deep") or name in ("personal_survey", "personal_gather", "personal_source")
            budget = min(given.pop("budget", WIDE_BUDGET if wide else BUDGET), MOST_BUDGET)
            if budget < LEAST_BUDGET:
                raise UsageError("bad-number", f"A budget of {budget} is too small.", f"Give {LEAST_BUDGET} or more.")
            call = Call(archive, Sheet(archive), given.pop("session", self._session), budget)
            result = _TOOLS[name](call, **given)
            return Outcome(result) if isinstance(result, str) else result

        unwritten = "Nothing of this call was kept. Mend it and send it whole again."
        return self._run(job, *[unwritten] * (name == "personal_remember"))

    def resume(self, asked: Dialog | None, response: object) -> Outcome:
        """Finish a call with the person's answer. `asked` is None if the client named no dialog that is open."""
        if asked is None:
            return Outcome(_LAPSED, True)

        def job(archive: Archive) -> Outcome:
            decided = dialog.settle(archive, asked, response)
            return Outcome(_receipt(Sheet(archive), asked.remembered, decided))

        return self._run(job, "The message was remembered before this failed, so do not send it again.")

    def _run(self, job: Callable[[Archive], Outcome], *after_error: str) -> Outcome:
        try:
            return Outcome(_OFF) if _is_excluded() else job(self._open_archive().for_agent())
        except PuError as error:  # It may name entities, which are stored text too.
            return Outcome(framed([explained(error), *after_error * (error.code != "unsettled")]), True)


def _is_excluded() -> bool:
    excluded = location.excluded_folders()
    folders = (os.environ.get("CLAUDE_PROJECT_DIR"), ".")
    return bool(excluded) and any(
        location.is_within(location.absolute(folder), excluded) for folder in folders if folder
    )


def _attachment(item: dict[str, Any]) -> Attachment:
    attachment = Attachment(**item)
    if attachment.path is None:
        return attachment
    path = os.path.expanduser(attachment.path.replace("\0", ""))
    if not os.path.isabs(path):
        raise UsageError("bad-path", f"The path {quoted(path, 200)} is relative.", "Give an absolute path.")
    if location.is_within(path, location.excluded_folders()):
        raise PuError("excluded", f"{quoted(path, 200)} is in an excluded folder.", "Leave this attachment out.")
    return attachment._replace(path=path)


def _meaning(item: dict[str, Any]) -> ClaimInput:
    evidence = [(source["capture"], source["quote"]) for source in item.pop("evidence", ())]
    return ClaimInput(**item, evidence=evidence)


def _remember(call: Call, **given: Any) -> Outcome:
    parts: dict[str, Callable[[dict[str, Any]], object]] = {
        "claims": _meaning,
        "entities": lambda item: Mention(**item),
        "links": lambda item: LinkInput(**item),
        "followups": lambda item: FollowupInput(**item),
        "attachments": _attachment,
    }
    given |= {name: list(map(build, given[name])) for name, build in parts.items() if name in given}
    told = RememberRequest(**given, session=call.session)
    if told.text and (own := without_recalled(told.text)) != told.text:
        if not own.strip():
            raise PuError("recalled", "That text is pu's own reply, which is not kept again.", "Give the user's words.")
        told = told._replace(text=own.strip())
    found = call.archive.remember(told)
    return Outcome(_receipt(call.sheet, found, {}), dialog=dialog.about(found))


def _receipt(sheet: Sheet, found: Remembered, decided: dict[str, list[str]]) -> str:
    return sheet.fitted(replies.remembered(found, decided), WIDE_BUDGET, "All of it was recorded whole.")


def _read(call: Call, method: Callable[..., Any], draw: Callable[[Any], Any], given: dict[str, Any]) -> str:
    if "n" in given:
        given["n"] = min(given["n"] or _MOST_HITS, _MOST_HITS)
    return call.sheet.render(draw(method(**given, budget=call.budget, measure=call.sheet.measure(draw))))


def _entity(call: Call, name: str, history: bool = False, **clocks: str) -> str:
    try:
        page = call.archive.entity(name, **clocks)
    except NotFoundError as error:
        if "as_of" not in clocks:
            raise
        hint = "as_of reads only what had been recorded by then. For what was true at that date, give on instead."
        raise NotFoundError(error.code, f"{error.cause[:-1]} as of then.", hint) from None
    past = call.archive.history(page.entity.id, **clocks) if history else []
    return call.sheet.fitted(replies.entity(page, past), call.budget)


def _source(call: Call, id: str, offset: int = 0) -> str:
    found = call.archive.show(id)
    if isinstance(found, Capture) and found.text is not None:
        return _passage(call, found, offset)
    if isinstance(found, Claim):
        return call.sheet.fitted(replies.claim(found), call.budget)
    if isinstance(found, EntityPage):
        return call.sheet.fitted(replies.entity(found, []), call.budget)
    assert isinstance(found, (Capture, Followup))  # An agent is shown no other type of record.
    item = format_record.capture(found) if isinstance(found, Capture) else format_record.followup(found)
    return call.sheet.fitted([("", [item])], call.budget)


def _passage(call: Call, capture: Capture, offset: int) -> str:
    """As much as fits from `offset` on. Successive passages join up to the exact text."""
    length, attachments = len(capture.text or ""), call.archive.attachments(capture.id)
    if offset >= length:
        raise UsageError("bad-number", f"That capture has only {length} characters.", "Give a smaller offset.")

    def up_to(end: int) -> str:
        return call.sheet.render(replies.passage(capture, attachments, offset, end))

    if length - offset <= call.budget and len(whole := up_to(length)) <= call.budget:
        return whole
    ends = range(offset + 1, min(length, offset + call.budget))
    fitting = bisect_right(ends, call.budget, key=lambda end: len(up_to(end)))
    if not fitting:
        raise UsageError("bad-number", f"A budget of {call.budget} leaves no room for its words.", "Give a larger one.")
    return up_to(ends[fitting - 1])


def _open(call: Call, close: str | None = None, snooze: str | None = None, **given: Any) -> str:
    limits.only_one(close=close, snooze=snooze)
    for option, action, id in (("reason", "close", close), ("stop", "close", close), ("until", "snooze", snooze)):
        if given.get(option) and id is None:
            raise UsageError("usage", f"{option} goes with {action}.", f"Give the follow-up's id as {action}.")
    archive = call.archive
    if close is not None:
        reason = given.get("reason") and masking.mask(given["reason"])
        followup = archive.close_followup(close, reason=reason, stop=given.get("stop", False))
        heading = "Closed" if followup.status == "closed" else "Done for this time, and moved on"
    elif snooze is not None:
        followup, heading = archive.snooze(snooze, given.get("until", "tomorrow")), "Snoozed"
    else:
        followups = archive.followups() if given.get("all") else archive.due()
        return call.sheet.fitted(replies.open_items(followups, archive.pending(), archive.flags()), call.budget)
    return call.sheet.render([(heading, [format_record.followup(followup, context=False)])])


def _feedback(call: Call, id: str, verdict: str, quote: str, capture: str | None = None, key: str | None = None) -> str:
    noted = call.archive.feedback(id, verdict, masking.mask(without_recalled(quote)), source=capture, key=key)
    advice = " That changes no fact: for that, give personal_remember a claim with corrects." * (verdict == "corrected")
    return call.sheet.render([replies.say(Ref(noted.target), f" is noted as {noted.verdict}.", advice)])


_TOOLS: dict[str, Callable[..., str | Outcome]] = {
    "personal_remember": _remember,
    "personal_survey": lambda call, **given: _read(call, call.archive.survey, replies.survey, given),
    "personal_ask": lambda call, **given: _read(call, call.archive.ask, replies.answer, given),
    "personal_gather": lambda call, **given: _read(call, call.archive.gather, replies.gathered, given),
    "personal_trace": lambda call, **given: _read(call, call.archive.trace, replies.traced, given),
    "personal_entity": _entity,
    "personal_source": _source,
    "personal_open": _open,
    "personal_feedback": _feedback,
    "personal_check": lambda call: call.sheet.fitted(replies.checked(call.archive.check(call.session)), call.budget),
}
