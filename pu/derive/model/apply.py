"""Recording what a model says of captures. It is not trusted: each part of an item lands, or is refused alone."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from pu.derive.model import reply
from pu.facts import cues, open_captures, privacy, remember_dates, remember_parts, remember_request
from pu.facts.entities import edit
from pu.facts.remember_request import ClaimInput, FollowupInput, Mention, RememberRequest
from pu.facts.state import FactState
from pu.model import limits
from pu.model.errors import NotFoundError, PuError, StorageError, quoted
from pu.model.messages import Message
from pu.model.names import name_key
from pu.model.records import Capture
from pu.model.time import DAY, When
from pu.store.draft import Draft

_LONG_PAST = 30 * DAY  # A follow-up that fell due before this would only bury the live ones.
_ID_SHOWN = 20


class Refusal(NamedTuple):
    """Something in a reply that was not recorded."""

    capture: str | None  # As the reply names it.
    part: str | None  # Such as "claims[2]"; None for a whole item or reply.
    code: str  # An error's, or "repeated".
    reason: str


class Derived(NamedTuple):
    """What came of a model's reading."""

    batch: str | None = None  # What undoes it. None if nothing was written.
    read: int = 0  # Captures.
    applied: int = 0  # New claims that are in effect.
    proposed: int = 0  # New claims that wait for the owner.
    refused: Sequence[Refusal] = ()
    cues: int = 0
    entities: int = 0
    links: int = 0
    followups: int = 0
    unanswered: int = 0  # Captures that were sent, and stay unread.
    dry_run: bool = False

    def plus(self, later: Derived) -> Derived:
        counts = {name: value + getattr(later, name) for name, value in self._asdict().items() if type(value) is int}
        return self._replace(batch=self.batch or later.batch, refused=[*self.refused, *later.refused], **counts)


def apply(draft: Draft, items: Sequence[object], derivation: str | None, sent: Collection[str] | None) -> Derived:
    """Add the items to a derivation, which is begun if it is None. `sent` are the captures that they may be about."""
    draft.reads_backlog = True
    job = _Application(draft, derivation, sent)
    for item in items:
        job.take(item)
    return job.result()


class _Application:
    def __init__(self, draft: Draft, derivation: str | None, sent: Collection[str] | None) -> None:
        self._draft = draft
        self._view = view = draft.view
        self._agents_view = view if view.public else privacy.restrict(view.unrestricted(), public=True)
        self._derivation = derivation if derivation and view.record(derivation) else None
        self._sent = sent
        self._first_record = view.last_record + 1
        self._read: set[str] = set()
        self._refused: list[Refusal] = []

    @contextmanager
    def _refusable(self, capture: str | None, part: str | None) -> Iterator[None]:
        try:
            with self._draft.attempt():
                yield
        except StorageError:
            raise
        except PuError as error:
            self._refused.append(Refusal(capture, part, error.code, error.cause))

    def take(self, item: object) -> None:
        if isinstance(item, reply.Broken):
            self._refused.append(Refusal(item.capture[:_ID_SHOWN], None, "bad-reply", "It is cut off, or is not JSON."))
            return
        if not isinstance(item, dict) or type(item.get("capture")) not in (str, int):
            self._refused.append(Refusal(None, None, "bad-reply", "An item names no capture."))
            return
        named = str(item["capture"]).strip("[] ")[: _ID_SHOWN + 1].encode(errors="replace").decode()
        capture = None
        with self._refusable(named, None):
            capture = self._capture(named)
        if capture:
            self._take_parts(named, capture, {key: value for key, value in item.items() if value not in (None, [], "")})

    def _capture(self, named: str) -> Capture:
        try:
            capture = self._view.named_capture(named)
        except NotFoundError:
            raise NotFoundError("not-found", Message("derive.unknown-capture")) from None
        if self._sent is not None and capture.id not in self._sent:
            raise reply.bad_reply("That capture was not in the prompt.")
        if capture.text is None:
            raise PuError("no-words", "That capture has no text to read.")
        return capture

    def _take_parts(self, named: str, capture: Capture, item: dict[str, Any]) -> None:
        """The capture counts as read, unless all that the item says is refused."""
        view = self._view
        first_record, refusals_before = view.last_record + 1, len(self._refused)
        new_cues: list[str] = []
        reason = None
        accepted = 0
        for key in item:
            if key not in ("capture", "cues", "reason", *reply.PARTS):
                self._refused.append(Refusal(named, None, "bad-reply", f"An item takes no {quoted(key)}."))
        if "cues" in item:
            with self._refusable(named, "cues"):
                given = reply.checked_value(item["cues"], "cues")
                remember_request.refuse_secrets_of(capture, RememberRequest(cues=given))
                new_cues = cues.new_for(view, capture, given)
                accepted += 1
        if "reason" in item:
            with self._refusable(named, "reason"):
                text = limits.label(reply.as_text(item["reason"], "reason"), "reason")
                remember_request.refuse_secrets_of(capture, RememberRequest(reason=text))
                reason = text
                accepted += 1
        for list_name in reply.PARTS:
            accepted += self._take_list(named, capture, list_name, item[list_name]) if list_name in item else 0
        if not accepted and len(self._refused) > refusals_before:
            return

        made = [view.record_at(number).body["id"] for number in range(first_record, view.last_record + 1)]
        if not (made or new_cues) and view.is_read(capture.position):
            self._refused.append(Refusal(named, None, "repeated", "It repeats what was read before."))
            return
        self._derivation = self._derivation or self._draft.add("derivation")["id"]
        self._draft.add(
            "reading", target=capture.id, derivation=self._derivation, cues=new_cues or None, made=made or None
        )
        if capture.session:
            open_captures.close_if_open(self._draft, capture, reason or "read by a model")
        self._read.add(capture.id)

    def _take_list(self, named: str, capture: Capture, list_name: str, given: object) -> int:
        """Record the entries of one of an item's lists, and return how many were accepted."""
        entries = []
        with self._refusable(named, list_name):
            entries = reply.as_list(given, list_name)
        accepted = 0
        for index, entry in enumerate(entries):
            with self._refusable(named, f"{list_name}[{index}]"):
                part = reply.part(list_name, entry)
                only_this: dict[str, Any] = {list_name: [part]}
                remember_request.refuse_secrets_of(capture, RememberRequest(**only_this))
                self._record(capture, part)
                accepted += 1
        return accepted

    def _record(self, capture: Capture, part: reply.Part) -> None:
        private = self._agents_view.is_hidden(capture.position)
        if isinstance(part, ClaimInput):
            remember_parts.add_claim(self._draft, self._dated(part, capture), [capture], private=private)
        elif isinstance(part, FollowupInput):
            due = remember_dates.due_as_said(part.due, capture, self._view.now)
            if due and due.last < self._view.now - _LONG_PAST:
                raise PuError("bad-date", f"It fell due long ago, on {due}.")
            remember_parts.add_followup(self._draft, part, [capture], private=private)
        elif private:
            raise reply.bad_reply("Agents would see a name or link that was taken from a private capture.")
        elif isinstance(part, Mention):
            self._require_names(capture, [part.name])
            remember_parts.add_entity(self._draft, part)
        else:
            self._require_names(capture, [part.first, part.second])
            edit.link(self._draft, part.first, part.second, part.label)

    def _require_names(self, capture: Capture, names: list[str]) -> None:
        """An entity or a link has no quote to check, so a name that is new must be in the capture."""
        state = FactState(self._view)
        words = name_key(f"{capture.speaker or ''} {capture.text}")
        for name in names:
            if name_key(name) not in words and not state.visible_entities(state.find_entities(name)):
                raise PuError("quote-not-in-source", f"The capture does not name {quoted(name)}.")

    def _dated(self, claim: ClaimInput, capture: Capture) -> ClaimInput:
        if not claim.since and capture.at and self._returns_to_earlier_value(claim, capture.at):
            return claim._replace(since=capture.at, basis="inferred")
        return claim

    def _returns_to_earlier_value(self, claim: ClaimInput, said: When) -> bool:
        """Whether this is the second Berlin of "Berlin, Paris, Berlin", while Paris still waits for the owner.

        Without a date of its own it would only be evidence for the first, and confirming Paris would lose the return.
        """
        state = FactState(self._view)
        entity = state.find_entity(claim.entity)
        if not (entity and claim.field):
            return False
        live = [one for one in state.field(entity.id, claim.field) if one.in_force or one.state == "proposed"]
        earlier = sorted((one for one in live if one.start <= said.first), key=lambda one: one.start)
        is_same = [name_key(one.value or "") == name_key(claim.value or "") for one in earlier]
        return any(is_same) and not is_same[-1] and earlier[-1].state == "proposed"

    def result(self) -> Derived:
        view = self._view
        records = view.records_at(range(self._first_record, view.last_record + 1))
        types = [record.body["type"] for record in records]
        claims = FactState(view).claim_states(records)
        proposed = sum(claim.state == "proposed" for claim in claims)
        return Derived(
            batch=self._derivation,
            read=len(self._read),
            applied=len(claims) - proposed,
            proposed=proposed,
            refused=self._refused,
            cues=sum(len(record.body["cues"]) for record in records if "cues" in record.body),
            entities=types.count("entity"),
            links=types.count("link"),
            followups=types.count("followup"),
            unanswered=len(set(self._sent or ()) - self._read),
        )
