"""The tools: each takes checked arguments, calls the library as an agent, and lays out the result."""

from __future__ import annotations

import os
import time
from bisect import bisect_right
from collections.abc import Callable
from typing import Any, NamedTuple

from pu.agent.mcp import backlog, elicitation, format_record, replies, tool_list
from pu.agent.mcp.arguments import check_value
from pu.agent.mcp.elicitation import Dialog, Resolution
from pu.agent.mcp.error_text import format_error
from pu.agent.mcp.layout import RecordId, Renderer, Section
from pu.archive import Archive
from pu.facts.claims.quote_matching import as_written
from pu.facts.claims.result import Claim
from pu.facts.entities.pages import EntityPage
from pu.facts.followups import Followup
from pu.facts.remember import Remembered
from pu.facts.remember_request import Attachment, ClaimInput, FollowupInput, LinkInput, Mention, RememberRequest
from pu.model import limits
from pu.model.errors import NotFoundError, PuError, UsageError, quoted
from pu.model.messages import worded
from pu.model.records import Capture
from pu.model.time import SECOND, utc
from pu.store import clock, location
from pu.text import masking
from pu.text.memory_frame import without_recalled
from pu.text.quoting import framed

# A budget is the most characters that a reply may have.
_DEFAULT_BUDGET = 6_000
_WIDE_BUDGET = 12_000  # The default for the tools below, a deep search and a page of unread captures.
_WIDE_TOOLS = ("personal_survey", "personal_gather", "personal_source")
_MIN_BUDGET = 500
_MAX_BUDGET = 48_000
_MAX_HITS = 100
_TRACE_WINDOW = 10
# Gemini CLI adds this to every tool's schema, to order its own calls, and then passes it on.
_CLIENT_ARGUMENTS = ("wait_for_previous",)
_SECONDS_BEFORE_START = 3600  # A conversation may have begun this long before its client started the server.
_EXCLUDED_TEXT = "The person has excluded this folder: nothing is remembered or recalled here. Go on without memory."
_NO_DIALOG_TEXT = (
    "Error [bad-state]: This answer belongs to no open dialog, so it decided nothing. What the first call wrote is"
    " kept: do not send it again. personal_open lists the proposals that still wait."
)


class Outcome(NamedTuple):
    """What a tool gives back."""

    text: str
    failed: bool = False
    dialog: Dialog | None = None  # What to ask the person first, if the client can. `text` is for when it cannot.


class Call(NamedTuple):
    """What every tool is given besides its own arguments."""

    archive: Archive
    renderer: Renderer
    session: str
    budget: int
    # If `session` is only a guess: the earliest instant at which this conversation may have captured under another.
    unnamed_since: int | None


class Tools:
    """Each call opens the archive and reads the settings afresh, and so sees whatever other processes have done."""

    def __init__(
        self, open_archive: Callable[[], Archive], started: float | None = None, session: str | None = None
    ) -> None:
        """`started` is `time.time()` when the server began, if that was before now.

        `session` names the conversation if the client does not. By default it is a random name.
        """
        self._open_archive = open_archive
        self._started = started or time.time()
        # This is a guess: Claude Code begins a new session at /clear, and does not tell a server that is running.
        self._session = os.environ.get("CLAUDE_CODE_SESSION_ID", "").strip() or session or f"mcp-{os.urandom(6).hex()}"

    def call(self, name: str, arguments: dict[str, Any], session: str | None = None) -> Outcome:
        """`session` is the client's name for the conversation, if it gave one with this call."""

        def job(archive: Archive) -> Outcome:
            own_arguments = {key: value for key, value in arguments.items() if key not in _CLIENT_ARGUMENTS}
            given = check_value(own_arguments, tool_list.SCHEMAS[name])
            is_wide = given.get("deep") or given.get("unread") or name in _WIDE_TOOLS
            default_budget = _WIDE_BUDGET if is_wide else _DEFAULT_BUDGET
            budget = _checked_budget(given.pop("budget", default_budget))
            named = given.pop("session", session)
            if named is None:
                call = Call(archive, Renderer(archive), self._session, budget, self._earliest_conversation())
            else:
                call = Call(archive, Renderer(archive), named, budget, unnamed_since=None)
            result = _TOOLS[name](call, **given)
            return Outcome(result) if isinstance(result, str) else result

        if name == "personal_remember":
            return self._run(job, after_error="Nothing of this call was kept. Mend it and send it whole again.")
        return self._run(job)

    def _earliest_conversation(self) -> int:
        """The instant before which no conversation that this server serves is taken to have begun."""
        return clock.now() - int((time.time() - self._started + _SECONDS_BEFORE_START) * SECOND)

    def resume(self, dialog: Dialog | None, response: object) -> Outcome:
        """Finish a call with the person's answer. `dialog` is None if the client named no dialog that is open."""
        if dialog is None:
            return Outcome(_NO_DIALOG_TEXT, failed=True)

        def job(archive: Archive) -> Outcome:
            resolutions = elicitation.record_answers(archive, dialog, response)
            return Outcome(_receipt(Renderer(archive), dialog.remembered, resolutions))

        return self._run(job, after_error="The message was remembered before this failed, so do not send it again.")

    def _run(self, job: Callable[[Archive], Outcome], after_error: str = "") -> Outcome:
        """Run `job` on the agent's view of the archive. `after_error` says what has been written if it fails."""
        try:
            if _is_excluded():
                return Outcome(_EXCLUDED_TEXT)
            return job(self._open_archive().for_agent())
        except PuError as error:
            lines = [format_error(error)]
            if after_error and error.code != "unsettled":  # After that error, nobody knows what has been written.
                lines.append(after_error)
            # An error may name entities, which are stored text too, so it is framed like any reply.
            return Outcome(framed(lines), failed=True)


def _checked_budget(budget: int) -> int:
    if budget < _MIN_BUDGET:
        hint = f"Give {_MIN_BUDGET} or more."
        raise UsageError("bad-number", f"A budget of {budget} is too small.", hint, budget=budget)
    return min(budget, _MAX_BUDGET)


def _is_excluded() -> bool:
    """Whether the client's project or working folder is one that the person has excluded from memory."""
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
        raise UsageError("bad-path", f"The path {quoted(path, 200)} is relative.", "Give an absolute path.", path=path)
    if location.is_within(path, location.excluded_folders()):
        raise PuError(
            "excluded", f"{quoted(path, 200)} is in an excluded folder.", "Leave this attachment out.", path=path
        )
    return attachment._replace(path=path)


def _claim_input(item: dict[str, Any]) -> ClaimInput:
    evidence = [(source["capture"], source["quote"]) for source in item.pop("evidence", ())]
    return ClaimInput(**item, evidence=evidence)


def _remember(call: Call, **given: Any) -> Outcome:
    if readings := given.pop("readings", None):
        if others := [name for name, value in given.items() if value and name != "key"]:  # Sending again is safe.
            raise UsageError("usage", f"readings does not go with {others[0]}.", "Send it alone.", argument=others[0])
        sections = backlog.derived(call.archive.apply_derivation(readings))
        return Outcome(call.renderer.render_within(sections, _WIDE_BUDGET, advice="The rest was recorded."))
    # How to build one item of each argument that is a list of objects.
    builders: dict[str, Callable[[dict[str, Any]], object]] = {
        "claims": _claim_input,
        "entities": lambda item: Mention(**item),
        "links": lambda item: LinkInput(**item),
        "followups": lambda item: FollowupInput(**item),
        "attachments": _attachment,
    }
    given |= {name: list(map(build, given[name])) for name, build in builders.items() if name in given}
    request = RememberRequest(**given, session=call.session)
    if request.text and (own_words := without_recalled(request.text)) != request.text:
        if not own_words.strip():
            raise PuError("recalled", "That text is pu's own reply, which is not kept again.", "Give the user's words.")
        request = request._replace(text=own_words.strip())
    found = call.archive.remember(request)
    return Outcome(_receipt(call.renderer, found, {}), dialog=elicitation.build_dialog(found))


def _receipt(renderer: Renderer, found: Remembered, resolutions: dict[str, Resolution]) -> str:
    """The reply to personal_remember."""
    sections = replies.remembered(found, resolutions)
    return renderer.render_within(sections, _WIDE_BUDGET, advice="All of it was recorded whole.")


def _recall(
    call: Call, method: Callable[..., Any], to_sections: Callable[[Any], list[Section]], given: dict[str, Any]
) -> str:
    """Call a recall method of the archive. It fits its result to the budget by measuring the reply it would make."""
    if "n" in given:
        given["n"] = _capped(given["n"])
    opening = _waiting(call)

    def reply(result: object) -> list[Section]:
        return opening + to_sections(result)

    return call.renderer.render(reply(method(**given, budget=call.budget, measure=call.renderer.measure(reply))))


def _capped(n: int) -> int:
    return min(n or _MAX_HITS, _MAX_HITS)  # To the library, 0 means no limit.


def _waiting(call: Call) -> list[Section]:
    return replies.waiting(call.archive.backlog().proposals)


def _trace(call: Call, n: int = _TRACE_WINDOW, **given: Any) -> str:
    return _recall(call, call.archive.trace, lambda found: replies.traced(found, _capped(n)), given | {"n": n})


def _entity(call: Call, name: str, history: bool = False, **clocks: str) -> str:
    try:
        page = call.archive.entity(name, **clocks)
    except NotFoundError as error:
        if "as_of" not in clocks:
            raise
        hint = "as_of reads only what had been recorded by then. For what was true at that date, give on instead."
        missing = worded(error.cause, "agent").removesuffix(".")
        raise NotFoundError(error.code, f"{missing} as of then.", hint, name=name, as_of=clocks["as_of"]) from None
    past = call.archive.history(page.entity.id, **clocks) if history and page.declared else []
    return call.renderer.render_within(_waiting(call) + replies.entity(page, past), call.budget)


def _source(call: Call, id: str, offset: int = 0) -> str:
    found = call.archive.show(id)
    if isinstance(found, Capture) and found.text is not None:
        return _passage(call, found, offset)
    if isinstance(found, Claim):
        return call.renderer.render_within(replies.claim(found), call.budget)
    if isinstance(found, EntityPage):
        return call.renderer.render_within(replies.entity(found, []), call.budget)
    assert isinstance(found, (Capture, Followup))  # An agent is shown no other type of record.
    item = format_record.capture(found) if isinstance(found, Capture) else format_record.followup(found)
    return call.renderer.render_within([("", [item])], call.budget)


def _passage(call: Call, capture: Capture, offset: int) -> str:
    """As much as fits from `offset` on. Successive passages join up to the exact text."""
    length = len(capture.text or "")
    attachments = call.archive.attachments(capture.id)
    if offset >= length:
        raise UsageError(
            "bad-number",
            f"That capture has only {length} characters.",
            "Give a smaller offset.",
            offset=offset,
            length=length,
        )

    def up_to(end: int) -> str:
        return call.renderer.render(replies.passage(capture, attachments, offset, end))

    if length - offset <= call.budget and len(whole := up_to(length)) <= call.budget:
        return whole
    # The reply grows with the end of the passage, so a binary search finds the last end that fits.
    ends = range(offset + 1, min(length, offset + call.budget))
    fitting = bisect_right(ends, call.budget, key=lambda end: len(up_to(end)))
    if not fitting:
        raise UsageError(
            "bad-number",
            f"A budget of {call.budget} leaves no room for its words.",
            "Give a larger one.",
            budget=call.budget,
        )
    return up_to(ends[fitting - 1])


def _open(call: Call, close: str | None = None, snooze: str | None = None, **given: Any) -> str:
    """Close a follow-up, snooze one, or else list what is open."""
    limits.only_one(close=close, snooze=snooze)
    for option, action, id in (("reason", "close", close), ("stop", "close", close), ("until", "snooze", snooze)):
        if given.get(option) and id is None:
            raise UsageError(
                "usage", f"{option} goes with {action}.", f"Give the follow-up's id as {action}.", argument=option
            )
    archive = call.archive
    if close is not None:
        reason = given.get("reason") and masking.mask(given["reason"])
        followup = archive.close_followup(close, reason=reason, stop=given.get("stop", False))
        heading = "Closed" if followup.status == "closed" else "Done for this time, and moved on"
    elif snooze is not None:
        followup, heading = archive.snooze(snooze, given.get("until", "tomorrow")), "Snoozed"
    else:
        followups = archive.followups() if given.get("all") else archive.due()
        return call.renderer.render_within(
            replies.open_items(followups, archive.pending(), archive.flags()), call.budget
        )
    return call.renderer.render([(heading, [format_record.followup(followup, with_context=False)])])


def _feedback(call: Call, id: str, verdict: str, quote: str, capture: str | None = None, key: str | None = None) -> str:
    safe_quote = masking.mask(without_recalled(quote))
    if capture and isinstance(source := call.archive.show(capture), Capture):
        safe_quote = as_written(safe_quote, source.text or "") or safe_quote
    noted = call.archive.feedback(id, verdict, safe_quote, source=capture, key=key)
    advice = ""
    if verdict == "corrected":
        advice = " That changes no fact: for that, give personal_remember a claim with corrects."
    return call.renderer.render([replies.sentence(RecordId(noted.target), f" is noted as {noted.verdict}.", advice)])


def _check(call: Call, unread: bool = False, offset: int = 0) -> str:
    if unread:
        return backlog.page(call.archive, call.renderer, offset, call.budget)
    own = call.archive.check(call.session)
    others = []
    if call.unnamed_since is not None:
        since = utc(call.unnamed_since)
        others = [one for one in call.archive.check() if one.session != call.session and one.recorded >= since]
    return call.renderer.render_within(replies.open_captures(own, others[::-1]) + _waiting(call), call.budget)


_TOOLS: dict[str, Callable[..., str | Outcome]] = {
    "personal_remember": _remember,
    "personal_survey": lambda call, **given: _recall(call, call.archive.survey, replies.survey, given),
    "personal_ask": lambda call, **given: _recall(call, call.archive.ask, replies.answer, given),
    "personal_gather": lambda call, **given: _recall(call, call.archive.gather, replies.gathered, given),
    "personal_trace": _trace,
    "personal_entity": _entity,
    "personal_source": _source,
    "personal_open": _open,
    "personal_feedback": _feedback,
    "personal_check": _check,
}
