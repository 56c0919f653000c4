"""Open loops, with their context and a due date that may repeat."""

from collections.abc import Sequence
from typing import NamedTuple

from pu.facts.claims import quotes as quoting
from pu.facts.claims.request import fingerprint, optional, required, several
from pu.facts.claims.result import Quote, quotes
from pu.facts.entities import edit
from pu.facts.state import FactState
from pu.model import limits, recurrence
from pu.model.errors import NotFoundError, PuError, UsageError, quoted
from pu.model.records import Record
from pu.model.time import DAY, When, decode_when
from pu.store import clock
from pu.store.draft import Draft

LOOK_AHEAD = 3 * DAY
_CONTEXT = 600


class Followup(NamedTuple):
    id: str
    text: str
    status: str  # "open" or "closed"
    due: When
    overdue: bool
    snoozed_until: When | None
    every: str | None
    about: list[str]
    context: str | None  # The opening of its quote.
    source: Quote | None
    reason: str | None  # Why it was closed.


class Loop(NamedTuple):
    """A follow-up as a caller asks for it."""

    text: str
    due: clock.Date
    about: Sequence[str] = ()
    source: str | None = None
    quote: str | None = None
    every: str | None = None
    private: bool = False
    key: str | None = None


def _first_due(record: Record) -> When:
    due = decode_when(record.body["due"])
    assert due is not None
    return due


def _present(state: FactState, record: Record, steps: list[Record]) -> Followup:
    body, now = record.body, state.view.now
    due, snoozed, status, reason = _first_due(record), None, "open", None
    for step in steps:
        date = decode_when(step.body.get("due"))
        if step.body["action"] == "snooze":
            snoozed = date
        elif step.body["action"] == "done":
            due, snoozed = date or due, None
        else:
            status, reason = "closed", state.redact(step.body.get("reason"))
    source = next(iter(quotes(state.view, body["quotes"])), None)
    context = source.text[:_CONTEXT] if source and source.text else None
    about = [entity.name for entity in state.visible_entities(state.entities(body["entities"]))]
    overdue = status == "open" and due.last < now
    snoozed = snoozed if snoozed and snoozed.first > now else None
    return Followup(
        body["id"], body["text"], status, due, overdue, snoozed, body.get("every"), about, context, source, reason
    )


def among(state: FactState, records: list[Record], *, closed: bool = False) -> list[Followup]:
    """These follow-ups by due date; the closed ones too if asked."""
    steps: dict[str, list[Record]] = {}
    later = state.view.records(*(f"of:{record.body['id']}" for record in records))
    for step in state.active(record for record in later if record.body["type"] == "step"):
        steps.setdefault(step.body["target"], []).append(step)
    ended = {id for id, taken in steps.items() if any(step.body["action"] == "close" for step in taken)}
    wanted = (
        record for record in records if (closed or record.body["id"] not in ended) and state.record_visible(record)
    )
    return sorted((_present(state, r, steps.get(r.body["id"], [])) for r in wanted), key=lambda f: f.due.first)


def listed(state: FactState, *, closed: bool = False) -> list[Followup]:
    return among(state, state.view.records("type:followup"), closed=closed)


def due(state: FactState) -> list[Followup]:
    """The open ones that are overdue or fall due within three days, unless they are snoozed."""
    return [f for f in listed(state) if f.due.first <= state.view.now + LOOK_AHEAD and not f.snoozed_until]


def _named(state: FactState, typed: str) -> tuple[Record, Followup]:
    record = state.view.record(state.view.resolve(typed))
    if record is None or record.body["type"] != "followup" or not state.record_visible(record):
        raise NotFoundError("not-found", f"{quoted(typed)} is not a follow-up.", "`pu followup list` shows their ids.")
    return record, among(state, [record], closed=True)[0]


def add(draft: Draft, loop: Loop) -> Followup:
    view, key = draft.view, optional(loop.key, "key")
    text, date = required(loop.text, "follow-up"), clock.when(loop.due, view.now, "future")
    if date is None:
        raise PuError("bad-date", "A follow-up needs a due date.", "Give one with --due.")
    if loop.quote is not None and loop.source is None:
        raise UsageError("usage", "The --quote has no --source.", "Name the capture that it comes from.")
    every = None if loop.every is None else recurrence.interval(loop.every)
    asked = fingerprint(loop._asdict())
    if earlier := draft.earlier_result(key, asked):
        return _named(FactState(view), earlier[0])[1]
    source = None if loop.source is None else view.named_capture(loop.source)
    private = bool(loop.private or (source and source.private))
    if source is None:
        quote = quoting.own_words(draft, text, private)
    else:
        quote = quoting.whole(source) if loop.quote is None else quoting.locate(view, source, loop.quote)
    remarks: list[str] = []
    names = [*(required(name, "name") for name in several(loop.about)), *edit.at_names(text)]
    ids = list(dict.fromkeys(edit.ensure(draft, name, remarks, private=private).id for name in names))
    body = draft.add(
        "followup", text=text, due=date.encode(), every=every, entities=ids, quotes=[quote], private=private
    )
    draft.name_write(key, asked, [body["id"]])
    for remark in remarks:
        view.notify(remark)
    return _present(FactState(view), Record(view.last_record, view.now, body), [])


def snooze(draft: Draft, typed: str, until: clock.Date) -> Followup:
    _, followup = _named(FactState(draft.view), typed)
    date = clock.when(until, draft.view.now, "future")
    if followup.status == "closed":
        raise PuError("closed", f"The follow-up {quoted(typed)} is closed.", "Add a new one.")
    if date is None or date.first <= draft.view.now:
        raise PuError("bad-date", f"{quoted(until)} is not in the future.", 'Try "tomorrow" or "in 3 days".')
    draft.add("step", target=followup.id, action="snooze", due=date.encode())
    return _named(FactState(draft.view), followup.id)[1]


def close(draft: Draft, typed: str, reason: str | None, stop: bool, key: str | None = None) -> Followup:
    """A repeating one moves on to its next date, unless it is to `stop`."""
    record, followup = _named(FactState(draft.view), typed)
    key, asked = optional(key, "key"), fingerprint({"close": followup.id, "reason": reason, "stop": stop})
    if not draft.earlier_result(key, asked) and followup.status == "open":
        after = max(followup.due.first, draft.view.now)
        again = recurrence.next_due(_first_due(record), followup.every, after) if followup.every and not stop else None
        step = {"action": "done", "due": again.encode()} if again else {"action": "close"}
        draft.add("step", target=followup.id, reason=limits.label(reason, "reason"), **step)
        draft.name_write(key, asked, [followup.id])
    return _named(FactState(draft.view), followup.id)[1]
