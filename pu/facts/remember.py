"""Remembering a message for an agent: its words, all that follows from them and its closing, in one transaction."""

import os
from collections.abc import Callable
from typing import NamedTuple

from pu.facts import followups, open_captures, remember_request
from pu.facts.claims import proposals as gate
from pu.facts.claims import write as claiming
from pu.facts.claims.proposals import Proposal
from pu.facts.claims.request import fingerprint, required, several
from pu.facts.claims.result import present
from pu.facts.claims.write import Written
from pu.facts.entities import edit
from pu.facts.followups import Followup
from pu.facts.remember_request import Attachment, ClaimInput, FollowupInput, Mention, RememberRequest
from pu.facts.state import FactState
from pu.model.errors import NotFoundError, PuError, UsageError, quoted
from pu.model.names import OWNER_NAMES, name_key
from pu.model.records import Capture
from pu.model.time import SECOND
from pu.store import captures as capturing
from pu.store import clock, platform
from pu.store.blobs import Staged
from pu.store.captures import CaptureRequest
from pu.store.draft import Draft
from pu.store.index.view import View
from pu.store.store import Store
from pu.text import masking
from pu.text.gate.rules import judge

_JUST_NOW = 3600 * SECOND  # An agent may work for a long while before it comes back to the prompt.
_LATEST = 200


class Remembered(NamedTuple):
    # "new"; "given" by its id; "reused", since the words had just been captured; "repeat" of a key; or "skipped".
    outcome: str
    capture: str | None  # None if it was skipped, or there are only attachments.
    tier: str | None  # The capture gate's, for new words.
    masked: bool
    attachments: list[str]
    claims: list[Written]
    followups: list[Followup]
    proposals: list[Proposal]  # Those of `claims` that wait for the person.
    open: list[str]  # Those of its captures that are not closed.
    remarks: list[str]


def remember(
    store: Store, write: Callable[[Callable[[Draft], Remembered]], Remembered], given: RememberRequest
) -> Remembered:
    """On return all of it is on disk. After an error, or a skip by the capture gate, none of it is."""
    told = remember_request.checked(given)
    staged: dict[int, Staged] = {}
    try:
        for place, attachment in enumerate(told.attachments):
            if attachment.path is not None:
                with remember_request.part("attachments", place), store.storage_errors("write to"):
                    staged[place] = stage_attachment(store, attachment.path)
        return write(lambda draft: _remember(draft, told, given, staged))
    finally:
        for copy in staged.values():
            platform.discard(copy.path)


def stage_attachment(store: Store, path: str) -> Staged:
    if not os.path.isfile(path):  # A pipe could keep a server waiting for ever, or be its own input.
        raise NotFoundError("no-file", f"There is no file {quoted(path, 200)}.", "Check the path.")
    capturing.check_attachment(path)
    return capturing.stage_attachment(store, path)


def _asked(told: RememberRequest, staged: dict[int, Staged]) -> str:
    """What a key compares. A retry may come from another process, whose session has another name."""
    asked = told._replace(session=None)._asdict()
    for name in ("claims", "entities", "links", "followups", "attachments"):
        asked[name] = [masking.mask(fingerprint(item._asdict())) for item in asked[name]]
    return fingerprint(asked | {"files": [copy.sha256 for copy in staged.values()]})


def _remember(draft: Draft, told: RememberRequest, given: RememberRequest, staged: dict[int, Staged]) -> Remembered:
    asked = told.key and _asked(told, staged)
    if earlier := draft.earlier_result(told.key, asked):
        return _repeat(draft.view, told, earlier)
    outcome, message = _message(draft, told, masked=told.text != given.text)
    if outcome == "skipped":
        return Remembered(outcome, None, "skip", False, [], [], [], [], [], list(judge(told.text or "").reasons))
    attached, sources, remarks = [], [message] if message else [], []
    for place, attachment in enumerate(told.attachments):
        with remember_request.part("attachments", place):
            attached.append(_attach(draft, told, attachment, staged.get(place), message))
            masked = attachment.description != given.attachments[place].description
            sources += _describe(draft, attached[-1], attachment, masked)
    for place, mention in enumerate(told.entities):
        with remember_request.part("entities", place):
            remarks += _introduce(draft, mention)
    written, loops = [], []
    for place, meaning in enumerate(told.claims):
        with remember_request.part("claims", place):
            written.append(_claim(draft, meaning, sources))
    for place, tie in enumerate(told.links):
        with remember_request.part("links", place):
            remarks += edit.link(draft, *tie).remarks
    for place, reminder in enumerate(told.followups):
        with remember_request.part("followups", place):
            loops.append(_follow_up(draft, reminder, [*sources, *attached]))
    if message and (told.reason or told.derives):
        open_captures.close_if_open(draft, message, told.reason or "no claim quotes it; see the records made with it")
    captures = [capture.id for capture in (*filter(None, [message]), *attached)]
    draft.name_write(told.key, asked, [*captures, *(claim.id for claim in written), *(loop.id for loop in loops)])
    about = (message and message.id, message and message.tier, bool(message and message.masked))
    rest = (_waiting(draft.view, written), _still_open(draft.view, captures), remarks)
    return Remembered(outcome, *about, [capture.id for capture in attached], written, loops, *rest)


def _repeat(view: View, told: RememberRequest, ids: list[str]) -> Remembered:
    state, has_message = FactState(view), told.text is not None or told.capture is not None
    first = has_message + len(told.attachments)
    written = []
    for id in ids[first : first + len(told.claims)]:
        standing = state.claim(id)
        claim = present(state, standing) if standing and state.claim_visible(standing) else None
        written.append(Written(id, claim.status if claim else "PROPOSED", "known" if claim else "new", claim, [], []))
    loops = followups.among(state, list(filter(None, map(view.record, ids[first + len(written) :]))), closed=True)
    rest = (ids[has_message:first], written, loops, _waiting(view, written), _still_open(view, ids[:first]))
    return Remembered("repeat", ids[0] if has_message else None, None, False, *rest, [])


def _waiting(view: View, written: list[Written]) -> list[Proposal]:
    state = FactState(view)
    claims = filter(None, map(state.claim, dict.fromkeys(one.id for one in written if one.claim)))
    return [gate.proposal(state, claim) for claim in claims if claim.state == "proposed"]


def _is_open(view: View, id: str) -> bool:
    made_open = "EXISTS (SELECT 1 FROM relations WHERE relation = 'open' AND target = session AND n = captures.n)"
    query = f"SELECT 1 FROM captures WHERE n = ? AND {made_open} AND {open_captures.underived(view)}"
    return view.db.execute(query, (view.position(id),)).fetchone() is not None


def _still_open(view: View, ids: list[str]) -> list[str]:
    return [id for id in ids if _is_open(view, id)]


def _message(draft: Draft, told: RememberRequest, *, masked: bool) -> tuple[str, Capture | None]:
    view = draft.view
    if told.text is None:
        return ("given", view.named_capture(told.capture)) if told.capture else ("new", None)
    speaker = None if name_key(told.speaker or "user") in ("user", *OWNER_NAMES) else told.speaker
    role = "user" if speaker is None else "assistant" if speaker.lower() == "assistant" else "other"
    words = capturing.checked(
        CaptureRequest(told.text.encode(), clock.when(told.at, view.now), told.session, speaker, role)
    )
    if earlier := _just_captured(view, told, role):
        return "reused", earlier
    tier = judge(told.text).tier
    if tier == "skip" and not (told.keep or told.derives or told.attachments):
        return "skipped", None
    words = words._replace(masked=masked, via="agent", tier="full" if tier == "skip" else tier)
    return "new", view.named_capture(capturing.add_words(draft, words)["id"])


def _plain(text: str | None) -> str:
    return (text or "").replace("\r\n", "\n").strip()


def _just_captured(view: View, told: RememberRequest, role: str) -> Capture | None:
    """The hook's capture of these words, or the agent's own if it was left open and this call is to close it."""
    # Words that name a private entity are hidden, but not from whoever has just supplied them.
    whole, wanted = View(view.db, view.state, view.reader, view.now, view.notify), _plain(told.text)
    recent = "n >= ? AND time > ? AND role = ? AND NOT private AND more IS NOT NULL"
    found = []
    for capture in whole.select(recent, (view.count - _LATEST, view.now - _JUST_NOW, role), "n DESC", text=False):
        ours = capture.session == told.session
        if capture.via == "hook":  # A client may rename its session without telling the server.
            fits = ours or _is_open(view, capture.id)
        else:
            closes = told.derives or told.reason
            fits = bool(capture.via == "agent" and ours and closes and _is_open(view, capture.id))
        data = view.data(capture) if fits and not capture.media and capture.size <= 8 * len(wanted) + 64 else None
        if data and _plain(data.decode(capture.encoding, "replace")) == wanted:
            found.append(capture)
    if not found:
        return None
    chosen = max(found, key=lambda capture: capture.session == told.session)
    view.reveal(chosen.position)
    return view.named_capture(chosen.id)


def _attach(
    draft: Draft, told: RememberRequest, item: Attachment, copy: Staged | None, message: Capture | None
) -> Capture:
    if copy is None or item.path is None:
        capture = draft.view.named_capture(item.capture or "")
        if not capture.media:
            raise UsageError("usage", f"{quoted(item.capture)} is not an attachment.", "Give it as the capture.")
        return capture
    at, session = (message.at, message.session) if message else (clock.when(told.at, draft.view.now), None)
    words = CaptureRequest(None, at, session or told.session, name=capturing.file_name(item.path), via="agent")
    if message:
        words = words._replace(speaker=message.speaker, role=message.role, private=message.private)
    more = {"media": capturing.media_type(item.path), "attached_to": message and message.id}
    return draft.view.named_capture(capturing.add_words(draft, words, copy, **more)["id"])


def _describe(draft: Draft, capture: Capture, item: Attachment, masked: bool) -> list[Capture]:
    """Close an attachment if there is anything to close it with. Returns the capture of its description, if any."""
    if item.description is not None:
        words = CaptureRequest(
            item.description.encode(), capture.at, derived_from=capture.id, masked=masked, via="agent"
        )
        return [draft.view.named_capture(capturing.add_words(draft, capturing.checked(words))["id"])]
    if item.reason is not None:
        open_captures.close(draft, capture.id, item.reason)
    return []


def _introduce(draft: Draft, mention: Mention) -> list[str]:
    """An agent fills in what is missing. It neither retypes an entity nor makes one name fit two."""
    remarks: list[str] = []
    entity, state = edit.ensure(draft, required(mention.name, "name"), remarks), FactState(draft.view)
    if not state.visible_entities([entity]):
        return remarks
    if mention.type and not entity.type:
        edit.retype(draft, entity.id, mention.type)
    elif mention.type and mention.type.lower() != entity.type:
        remarks.append(f"{quoted(entity.name)} keeps its type, {entity.type}.")
    for alias in several(mention.aliases):
        others = [
            other for other in FactState(draft.view).find_entities(required(alias, "alias")) if other.id != entity.id
        ]
        if not others:
            edit.alias(draft, entity.id, [alias])
        elif state.visible_entities(others):
            remarks.append(f"{quoted(alias)} names another entity, so it was not added. Only the person merges two.")
    return remarks


def _place(quote: str, sources: list[Capture]) -> tuple[Capture, str]:
    """Which of `sources` holds a quote, and the quote as it stands there. If none does, the first will refuse it."""
    if not sources:
        raise PuError("no-words", "There are no words to quote.", "Describe the attachment, and quote that.")
    forms = (quote, masking.mask(quote))
    found = ((source, form) for source in sources for form in forms if form in (source.text or ""))
    return next(found, (sources[0], forms[1]))


def _claim(draft: Draft, meaning: ClaimInput, sources: list[Capture]) -> Written:
    request = remember_request.as_request(meaning)
    quoted_from = [_place(meaning.quote, sources)]
    quoted_from += [_place(quote, [draft.view.named_capture(id)]) for id, quote in meaning.evidence]
    by_model = (c.role == "assistant" or (c.role == "derived" and c.via == "agent") for c, _ in quoted_from)
    if all(by_model):
        request = request._replace(source_layer="AGENT_INFERENCE")
    return claiming.write(draft, request._replace(sources=[(source.id, quote) for source, quote in quoted_from]))


def _follow_up(draft: Draft, reminder: FollowupInput, sources: list[Capture]) -> Followup:
    source, quote = (sources[0], None) if reminder.quote is None else _place(reminder.quote, sources)
    loop = followups.Loop(reminder.text, reminder.due, reminder.about, source.id, quote, reminder.every)
    state, due = FactState(draft.view), clock.when(reminder.due, draft.view.now, "future")
    made = [record for record in draft.view.records(f"source:{source.id}") if record.body["type"] == "followup"]
    for earlier in followups.among(state, made):  # A capture may be gone through twice.
        if name_key(earlier.text) == name_key(reminder.text) and str(earlier.due) == str(due):
            return earlier
    return followups.add(draft, loop)
