"""The library's face. Each method imports the code for its job when it is first called."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, BinaryIO, TypeVar

from pu import facts, recall
from pu.model import limits
from pu.model.records import Capture
from pu.store import clock, home
from pu.store.clock import Date
from pu.store.store import Store

if TYPE_CHECKING:
    from pu.facts.claiming import Written
    from pu.facts.closing import Closed
    from pu.facts.dossier import Dossier, Stops
    from pu.facts.followups import Followup
    from pu.facts.gate import Decided, Proposal
    from pu.facts.memory import Memory
    from pu.facts.naming import Named
    from pu.facts.pages import Card, EntityPage, Stored
    from pu.facts.remembering import Remembered
    from pu.facts.replay import Replay
    from pu.facts.requests import Source
    from pu.facts.shapes import Claim
    from pu.facts.sql import Rows
    from pu.facts.telling import Telling
    from pu.facts.timeline import Event, Timeline
    from pu.facts.weights import Noted
    from pu.importers.importing import Imported, Progress
    from pu.importers.undoing import Import, Undone
    from pu.model.entities import Entity
    from pu.recall.ask import Answer
    from pu.recall.briefing import Brief
    from pu.recall.browsing import Activity, Paged, Setting
    from pu.recall.budget import Measure
    from pu.recall.gather import Gathered
    from pu.recall.hits import Hit
    from pu.recall.learned import Word
    from pu.recall.lexicon import Entry
    from pu.recall.reminding import Reminders
    from pu.recall.survey import Subject, Survey
    from pu.recall.trace import Trace
    from pu.store.draft import Draft
    from pu.store.hearing import Heard
    from pu.store.spool import Prompt
    from pu.store.view import View
    from pu.text.gate import Verdict
    from pu.upkeep.export import Exported
    from pu.upkeep.findings import Report
    from pu.upkeep.forget import Forgotten
    from pu.upkeep.pull import Pulled
    from pu.upkeep.repair import Repaired
    from pu.upkeep.restore import Restored
    from pu.upkeep.review import Review
    from pu.upkeep.reweight import Reweighted
    from pu.upkeep.snapshots import Cut, Listing
    from pu.upkeep.status import Status

T = TypeVar("T")
Path = str | os.PathLike[str]


class Archive:
    """A person's memory, kept in one folder. Any number of threads and processes may use it at once.

    Making one touches no file; the first write creates the folder. Every failure is a `PuError`. Remarks that are
    not failures, such as a damaged line that was passed over, go to `notify`, or else collect in `notices`.
    """

    def __init__(
        self, path: Path | None = None, *, notify: Callable[[str], None] | None = None, timeout: float = 30.0
    ) -> None:
        self.path = home.locate(path)
        self.notices: list[str] = []
        self._store = Store(self.path, notify or self._collect, timeout)
        self._public = False

    def __repr__(self) -> str:
        return f"Archive({self.path!r})"

    def _collect(self, notice: str) -> None:
        if notice not in self.notices:
            self.notices.append(notice)

    def _read(self, job: Callable[[View], T], as_of: Date | None = None) -> T:
        return self._store.read(lambda view: job(facts.visibility.restrict(view, public=self._public)), as_of)

    def _recall(self, job: Callable[[Memory], T], as_of: Date | None = None, on: Date | None = None) -> T:
        return self._read(lambda view: job(facts.memory.Memory(view, clock.end_of(on, view.now))), as_of)

    def _write(self, job: Callable[[Draft], T], *, dry_run: bool = False) -> T:
        def restricted(draft: Draft) -> T:
            facts.visibility.restrict(draft.view, public=self._public)
            return job(draft)

        return self._store.write(restricted, dry_run=dry_run)

    def for_agent(self) -> Archive:
        """The same archive with everything private left out."""
        other = object.__new__(Archive)
        vars(other).update(vars(self), _public=True)
        return other

    def exists(self) -> bool:
        return self._store.exists()

    def capture(
        self,
        text: str | bytes | None = None,
        *,
        file: Path | None = None,
        attach: Sequence[Path] = (),
        at: Date | None = None,
        session: str | None = None,
        speaker: str | None = None,
        role: str | None = None,
        key: str | None = None,
        private: bool = False,
        corrects: str | None = None,
        derived_from: str | None = None,
    ) -> Capture:
        """Keep `text` or the contents of `file` verbatim, with any attachments. On return it survives a crash.

        Returns the text's capture, or the first attachment's if there is no text. Repeating a call with the same
        `key` returns the first call's capture. `@Name` in one's own note makes an entity.
        """
        from pu.store import capturing

        name = None
        if file is not None:
            limits.only_one(text=text, file=file)
            text, name = capturing.read_file(os.fspath(file)), capturing.file_name(os.fspath(file))
        data = limits.encodable(text, "text") if isinstance(text, str) else text
        about = (session, speaker, role, private, corrects, derived_from)
        words = capturing.Words(data, clock.when(at, clock.now()), *about, _encoding(data), name)

        def name_entities(draft: Draft) -> None:
            if data and b"@" in data and file is None and speaker is None and role in (None, "user"):
                remarks[:] = facts.naming.make_at_names(draft, data.decode(errors="replace"), private)

        remarks: list[str] = []
        kept = capturing.capture(self._store, words, _paths(attach), key, at, name_entities)[0]
        for remark in remarks:
            self._store.notify(remark)
        return kept

    def consider(self, text: str, *, session: str | None = None, ref: str | None = None) -> Prompt | None:
        """A prompt as automatic capture would keep it, with its secrets masked; None if the gate skips it."""
        from pu.store import hearing

        return hearing.prepare(text, session, ref)

    def hear(self, prompt: Prompt, *, later: bool = False) -> Heard:
        """Keep a considered prompt, once however often this is called. On return it survives a crash.

        If the archive is busy or refuses, or with `later`, it is spooled, and the next read or write captures it.
        """
        from pu.store import hearing

        return (hearing.defer if later else hearing.keep)(self._store, prompt)

    def catch_up(self) -> None:
        """Bring the index level and capture the spooled prompts, waiting for the lock as a write does."""
        self._store.require()
        self._store.write(lambda draft: None)

    def remind(self, prompt: str, *, session: str | None = None) -> Reminders:
        """The few facts and captures that bear strongly on a prompt; usually none. Those of `session` are left out."""
        from pu.recall.reminding import remind

        return self._recall(lambda memory: remind(memory, prompt, session))

    def brief(self) -> Brief:
        """Who the owner is, what is due and what waits for them."""
        from pu.recall.briefing import brief

        return self._recall(brief)

    def show(self, id: str, *, as_of: Date | None = None) -> Capture | Claim | EntityPage | Followup | Stored:
        """The record whose id begins with `id`."""
        return self._recall(lambda memory: facts.pages.show(memory, id), as_of)

    def raw(self, id: str) -> bytes:
        """A capture's exact bytes, checked against its hash."""
        return b"".join(self.stream(id))

    def stream(self, id: str) -> Iterator[bytes]:
        """`raw` in pieces, for a large attachment."""
        from pu.store.capturing import stored_bytes

        return stored_bytes(self._store, self._read(lambda view: view.named_capture(id)))

    def attachments(self, id: str) -> list[Capture]:
        """The attachments that were captured along with a text."""
        return self._read(lambda view: view.captures(view.related("attached_to", view.resolve(id))))

    def short_ids(self, ids: Iterable[str]) -> dict[str, str]:
        """For each id, the short prefix that names no other record."""
        wanted = list(ids)
        return self._store.read(lambda view: {id: view.short(id) for id in wanted})

    def log(
        self,
        n: int = 20,
        *,
        since: Date | None = None,
        until: Date | None = None,
        session: str | None = None,
        speaker: str | None = None,
        grep: str | None = None,
        entity: str | None = None,
        underived: bool = False,
        as_of: Date | None = None,
    ) -> list[Capture]:
        """The latest `n` captures that pass every filter, oldest first; all of them for 0."""
        limits.not_negative(n)
        rest = (session, speaker, grep, entity, underived)
        return self._read(
            lambda view: recall.log.log(view, recall.log.Filter(clock.span(since, until, view.now), *rest), n), as_of
        )

    def ask(
        self,
        question: str,
        n: int = 10,
        *,
        since: Date | None = None,
        until: Date | None = None,
        as_of: Date | None = None,
        deep: bool = False,
        explain: bool = False,
        budget: int | None = None,
        measure: Measure | None = None,
    ) -> Answer:
        """The current facts that answer a question, the `n` captures that match it best, and associations.

        `deep` gives whole captures with the turns around them. The result is at most `budget` characters long as
        JSON, or by your own `measure`.
        """
        limits.not_negative(n)

        def job(memory: Memory) -> Answer:
            span = clock.span(since, until, memory.view.now)
            return recall.ask.ask(memory, question, n, span, deep=deep, explain=explain, budget=budget)

        budget = recall.ask.default_budget(n, deep, explain) if budget is None else budget
        return recall.budget.fit(self._recall(job, as_of), budget, measure)

    def survey(self, *, as_of: Date | None = None, budget: int | None = None, measure: Measure | None = None) -> Survey:
        """A map of the archive: its main entities, what holds now, its timeline and its open loops."""
        most = recall.survey.BUDGET if budget is None else min(budget, recall.survey.BUDGET)
        return recall.budget.fit(self._recall(recall.survey.survey, as_of), most, measure)

    def gather(
        self,
        question: str,
        *,
        lines: Sequence[str] = (),
        as_of: Date | None = None,
        budget: int | None = None,
        measure: Measure | None = None,
    ) -> Gathered:
        """A broad question searched along several lines: feelings, interests and people, or the `lines` given."""
        found = self._recall(lambda memory: recall.gather.gather(memory, question, lines), as_of)
        return recall.budget.fit(found, recall.gather.BUDGET if budget is None else budget, measure)

    def trace(
        self,
        clue: str,
        n: int = 10,
        *,
        as_of: Date | None = None,
        budget: int | None = None,
        measure: Measure | None = None,
    ) -> Trace:
        """From a name, a date, an id or some words: what is linked to it, and a window of `n` captures to browse."""
        limits.not_negative(n)
        found = self._recall(lambda memory: recall.trace.trace(memory, clue, n or memory.view.count), as_of)
        return recall.budget.fit(
            found, recall.ask.default_budget(n, False, False) if budget is None else budget, measure
        )

    def lexicon(self) -> list[Entry]:
        """The person's own words and synonyms."""
        return self._recall(recall.lexicon.entries)

    def add_words(self, *words: str) -> Entry:
        """Say that these words mean the same, or that one is a word."""
        return self._write(lambda draft: recall.lexicon.add(draft, words))

    def remove_word(self, word: str) -> list[Entry]:
        return self._write(lambda draft: recall.lexicon.remove(draft, word))

    def learned_words(self, n: int = 50) -> list[Word]:
        """The names and words that recur in the archive, found by counting."""
        limits.not_negative(n)
        return self._read(lambda view: recall.learned.from_archive(view, n or view.words))

    def feedback(
        self, id: str, verdict: str, quote: str, *, source: str | None = None, key: str | None = None
    ) -> Noted:
        """Record that a capture or claim was `helpful`, `missed` or `corrected`, in the user's quoted words."""
        return self._write(lambda draft: facts.weights.add_feedback(draft, id, verdict, quote, source, key))

    def _claim(self, kind: str, subject: str, value: str | None, given: dict[str, Any]) -> Written:
        options = {name: given[name] for name in facts.requests.Request._fields[3:] if name in given}
        request = facts.requests.Request(kind, subject, value, **options)
        return self._write(lambda draft: facts.claiming.write(draft, request))

    def set(
        self,
        entity: str,
        field: str,
        value: str | None,
        *,
        since: Date | None = None,
        until: Date | None = None,
        sources: Sequence[Source] = (),
        source_layer: str | None = None,
        confidence: float = 1.0,
        salience: int | None = None,
        phase: str | None = None,
        basis: str | None = None,
        corrects: str | None = None,
        yes: bool = False,
        private: bool = False,
        key: str | None = None,
    ) -> Written:
        """Claim that a field has a value, or with None that it is now unset. A change is only proposed, unless `yes`.

        Each of `sources` is a capture's id and words that are in it. With none, the claim is its own source.
        """
        return self._claim("PATCH", entity, value, locals())

    def assert_(
        self,
        entity: str,
        text: str,
        *,
        about: Sequence[str] = (),
        on: Date | None = None,
        since: Date | None = None,
        until: Date | None = None,
        layer: str = "fact",
        footprint: bool = False,
        against: Sequence[str] = (),
        sources: Sequence[Source] = (),
        source_layer: str | None = None,
        confidence: float = 1.0,
        salience: int | None = None,
        phase: str | None = None,
        basis: str | None = None,
        corrects: str | None = None,
        yes: bool = False,
        private: bool = False,
        key: str | None = None,
    ) -> Written:
        """Record a statement or an event about one or more entities. Many hold at once."""
        return self._claim("ASSERT", entity, text, locals())

    def note(
        self,
        target: str,
        text: str,
        *,
        layer: str = "fact",
        sources: Sequence[Source] = (),
        source_layer: str | None = None,
        confidence: float = 1.0,
        salience: int | None = None,
        phase: str | None = None,
        basis: str | None = None,
        corrects: str | None = None,
        yes: bool = False,
        private: bool = False,
        key: str | None = None,
    ) -> Written:
        """Remark on an entity or a claim."""
        return self._claim("ANNOTATE", target, text, locals())

    def flag(
        self,
        target: str,
        text: str,
        *,
        field: str | None = None,
        sources: Sequence[Source] = (),
        source_layer: str | None = None,
        confidence: float = 1.0,
        salience: int | None = None,
        phase: str | None = None,
        basis: str | None = None,
        corrects: str | None = None,
        yes: bool = False,
        private: bool = False,
        key: str | None = None,
    ) -> Written:
        """Doubt a claim, an entity or one of its fields. The doubt is shown beside it until it is resolved."""
        return self._claim("FLAG", target, text, locals())

    def remember(self, telling: Telling) -> Remembered:
        """Keep a message that an agent relays, with all that follows from it, and close it; all or nothing.

        Secrets are masked, and text that the capture gate skips is not kept. No claim has more authority than
        `L2_CHAT`, each needs a quote, and a change is only proposed.
        """
        return facts.remembering.remember(self._store, self._write, telling)

    def flags(self, n: int = 50) -> list[Claim]:
        """The latest `n` doubts that are not resolved."""
        return self._recall(
            lambda memory: facts.shapes.present_all(memory, recall.survey.of_kind(memory, "kind = 'FLAG'", n))
        )

    def pending(self, *, as_of: Date | None = None) -> list[Proposal]:
        """The proposals that wait for the person, with rivals together and by authority."""
        return self._recall(facts.gate.pending, as_of)

    def confirm(self, id: str, *, force: bool = False, reason: str | None = None, by: str = "owner") -> Decided:
        """Apply a proposal. A stale one is refused unless it is forced."""
        return self._write(lambda draft: facts.gate.confirm(draft, id, force=force, reason=reason, by=by))

    def reject(self, id: str, *, reason: str | None = None, by: str = "owner") -> Decided:
        return self._write(lambda draft: facts.gate.reject(draft, id, reason=reason, by=by))

    def decide(
        self, ids: Sequence[str], *, accept: bool, force: bool = False, reason: str | None = None
    ) -> list[Decided]:
        """Confirm or reject several proposals, all or nothing."""

        def one(draft: Draft, id: str) -> Decided:
            if accept:
                return facts.gate.confirm(draft, id, force=force, reason=reason)
            return facts.gate.reject(draft, id, reason=reason)

        return self._write(lambda draft: [one(draft, id) for id in ids])

    def revert(self, id: str, *, reason: str | None = None, by: str = "owner", key: str | None = None) -> Decided:
        """Withdraw an applied claim, a name, a link or a merge. Reverting it again brings it back."""
        return self._write(lambda draft: facts.gate.revert(draft, id, reason=reason, by=by, key=key))

    def resolve(self, id: str, *, reason: str | None = None, by: str = "owner") -> Decided:
        """Settle a flag."""
        return self._write(lambda draft: facts.gate.resolve(draft, id, reason=reason, by=by))

    def policy(self) -> dict[str, bool]:
        """For each source layer, whether it may change a field of equal or lower authority unasked."""
        return self._recall(facts.gate.policy)

    def set_policy(self, source_layer: str, allow: bool) -> dict[str, bool]:
        return self._write(lambda draft: facts.gate.set_policy(draft, source_layer, allow))

    def replay(
        self,
        entity: str | None = None,
        *,
        as_of: Date | None = None,
        on: Date | None = None,
        changed_since: Date | None = None,
    ) -> Replay:
        """The whole picture of one entity or all: what held at `on`, by what had been recorded at `as_of`."""
        return self._recall(
            lambda memory: facts.replay.replay(memory, entity, clock.end_of(changed_since, memory.view.now)), as_of, on
        )

    def history(
        self, entity: str, field: str | None = None, *, as_of: Date | None = None, on: Date | None = None
    ) -> list[Claim]:
        """Every claim ever made about an entity or one of its fields, whatever became of it."""
        return self._recall(lambda memory: facts.replay.history(memory, entity, field), as_of, on)

    def timeline(
        self,
        entity: str | None = None,
        *,
        since: Date | None = None,
        until: Date | None = None,
        phase: str | None = None,
        layer: str = "fact",
        n: int = 0,
        as_of: Date | None = None,
    ) -> Timeline:
        """Events and dated changes in order, with undated ones apart; the latest `n` of each, or all for 0."""
        limits.not_negative(n)

        def job(memory: Memory) -> Timeline:
            span = clock.span(since, until, memory.view.now)
            return facts.timeline.timeline(memory, entity, span, phase, layer, slice(-n, None))

        return self._recall(job, as_of)

    def add_entity(
        self, name: str, *, type: str | None = None, aliases: Sequence[str] = (), private: bool = False
    ) -> Named:
        return self._write(lambda draft: facts.naming.add(draft, name, type, aliases, private))

    def alias(self, entity: str, *aliases: str) -> Named:
        return self._write(lambda draft: facts.naming.alias(draft, entity, aliases))

    def rename(self, entity: str, name: str) -> Named:
        return self._write(lambda draft: facts.naming.rename(draft, entity, name))

    def set_type(self, entity: str, type: str) -> Named:
        return self._write(lambda draft: facts.naming.retype(draft, entity, type))

    def link(self, first: str, second: str, label: str | None = None) -> Named:
        return self._write(lambda draft: facts.naming.link(draft, first, second, label))

    def merge(self, entity: str, into: str) -> Named:
        """Make `entity` part of `into`. All their names go on working."""
        return self._write(lambda draft: facts.naming.merge(draft, entity, into))

    def alias_field(self, field: str, alias: str) -> str | None:
        """Make two field names one field. Returns an id to revert it by, or None if they were one already."""
        return self._write(lambda draft: facts.naming.alias_field(draft, field, alias))

    def entities(
        self,
        *,
        type: str | None = None,
        where: Mapping[str, str] | None = None,
        as_of: Date | None = None,
        on: Date | None = None,
    ) -> list[Entity]:
        return self._recall(lambda memory: facts.pages.listed(memory, type, where or {}), as_of, on)

    def entity(self, name: str, *, as_of: Date | None = None, on: Date | None = None) -> EntityPage:
        """An entity's whole picture, with the latest captures that are linked to it."""
        return self._recall(lambda memory: facts.pages.page(memory, memory.named(name)), as_of, on)

    def card(self, first: str, second: str, *, as_of: Date | None = None, on: Date | None = None) -> Card:
        """What two entities share."""
        return self._recall(lambda memory: facts.pages.card(memory, first, second), as_of, on)

    def add_followup(
        self,
        text: str,
        due: Date,
        *,
        about: Sequence[str] = (),
        source: str | None = None,
        quote: str | None = None,
        every: str | None = None,
        private: bool = False,
        key: str | None = None,
    ) -> Followup:
        loop = facts.followups.Loop(text, due, about, source, quote, every, private, key)
        return self._write(lambda draft: facts.followups.add(draft, loop))

    def followups(self, *, closed: bool = False, as_of: Date | None = None) -> list[Followup]:
        return self._recall(lambda memory: facts.followups.listed(memory, closed=closed), as_of)

    def due(self) -> list[Followup]:
        """The follow-ups that are overdue or fall due within three days."""
        return self._recall(facts.followups.due)

    def snooze(self, id: str, until: Date = "tomorrow") -> Followup:
        return self._write(lambda draft: facts.followups.snooze(draft, id, until))

    def close_followup(self, id: str, *, reason: str | None = None, stop: bool = False) -> Followup:
        """Close it. One that repeats moves on to its next date instead, unless it is to `stop`."""
        return self._write(lambda draft: facts.followups.close(draft, id, reason, stop))

    def close(self, capture: str, reason: str) -> Closed:
        """Say why nothing is derived from a session's capture."""
        return self._write(lambda draft: facts.closing.close(draft, capture, reason))

    def check(self, session: str | None = None) -> list[Capture]:
        """The captures that are still open, in one session or in all."""
        return self._read(lambda view: facts.closing.open_captures(view, session))

    def gate(self, text: str) -> Verdict:
        """Whether automatic capture would keep `text`, and why. Nothing is read or written."""
        from pu.text.gate import judge

        return judge(text)

    def sql(self, query: str, *, as_of: Date | None = None, on: Date | None = None) -> Rows:
        """Run one SELECT over the tables that docs/sql.md describes."""
        return self._recall(lambda memory: facts.sql.run(memory, query), as_of, on)

    def dossier(
        self, entity: str, *, page: int = 0, as_of: Date | None = None, on: Date | None = None
    ) -> Dossier | None:
        """An entity with each field's chain and what was turned down; None if it was not known at `as_of`."""
        return self._recall(lambda memory: facts.dossier.dossier(memory, entity, page), as_of, on)

    def stops(self, entity: str) -> Stops:
        """The moments at which an entity's picture changes, on each clock."""
        return self._recall(lambda memory: facts.dossier.stops(memory, memory.named(entity)))

    def open_flags(self) -> list[Claim]:
        return self._recall(recall.browsing.open_flags)

    def activity(self) -> Activity:
        """How much was said in each day, month or year."""
        return self._read(recall.browsing.activity)

    def directory(self, search: str = "", page: int = 0) -> Paged[Subject]:
        """A page of entities, those with most claims first; or of those whose name holds `search`."""
        return self._recall(lambda memory: recall.browsing.directory(memory, search, page))

    def events(self, *, layer: str = "fact", dated: bool = True, page: int = 0) -> Paged[Event]:
        """A page of the timeline, latest first."""
        return self._recall(lambda memory: recall.browsing.events(memory, layer, dated, page))

    def latest(self, page: int = 0) -> Paged[Hit]:
        """A page of captures' openings, latest first."""
        return self._recall(lambda memory: recall.browsing.latest(memory, page))

    def setting(self, capture: str, *, claim: str | None = None) -> Setting:
        """A capture with a claim's quotes marked in it, and all that rests on it or surrounds it."""
        return self._recall(lambda memory: recall.browsing.setting(memory, capture, claim))

    def import_files(
        self,
        paths: Path | BinaryIO | Sequence[Path | BinaryIO],
        *,
        format: str | None = None,
        me: str | None = None,
        all: bool = False,
        mask: bool = True,
        keep_original: bool = False,
        encoding: str | None = None,
        date_order: str | None = None,
        private: bool = False,
        dry_run: bool = False,
        progress: Progress | None = None,
    ) -> Imported:
        """Add the messages in these files, folders or zips that the archive lacks.

        A malformed file is refused before anything is written. `all` passes over the capture gate.
        """
        from pu.importers import importing, message, rows, source

        targets = [
            os.fspath(path) if isinstance(path, (str, os.PathLike)) else source.bytes_source("stdin", path.read())
            for path in (paths if isinstance(paths, Sequence) and not isinstance(paths, str) else [paths])
        ]
        choices = rows.Choices(all, mask, keep_original, private, dry_run)
        return importing.run(
            self._store, targets, format, message.ReadOptions(me, encoding, date_order), choices, progress
        )

    def imports(self) -> list[Import]:
        """Every import so far, with its files' names and hashes."""
        from pu.importers.undoing import imports

        return self._read(imports)

    def undo_import(self, batch: str, *, dry_run: bool = False) -> Undone:
        """Withdraw an import's captures, and the claims that rest only on them, by appending."""
        from pu.importers.undoing import undo

        return self._write(lambda draft: undo(draft, batch, dry_run), dry_run=dry_run)

    def pull(self, source: Path, *, dry_run: bool = False) -> Pulled:
        """Append the records that another archive's folder, or a snapshot, has and this archive lacks."""
        from pu.upkeep.pull import pull

        return pull(self._store, home.absolute(source), dry_run=dry_run)

    def export(
        self, to: Path | BinaryIO, *, format: str | None = None, as_of: Date | None = None, force: bool = False
    ) -> Exported:
        """Write the captures as "jsonl" or "csv", everything as a "markdown" folder, or the follow-ups as "ics"."""
        from pu.upkeep.export import export

        self._store.require()
        return export(self._store, self._read, to, format, as_of, force)

    def status(self) -> Status:
        from pu.upkeep.status import status

        return self._read(lambda view: status(self._store, view))

    def reindex(self) -> int:
        """Build the index anew from the ledger and the blobs, and return the number of captures in it."""
        self._store.require()
        with self._store.doing("write to"), self._store.locked():
            return self._store.rebuild().captures

    def review(self) -> Review:
        """What a careful reader would query: weak support, contradictions, duplicates, and what has waited long."""
        from pu.upkeep.review import review

        self._store.require()
        return self._recall(review)

    def reweight(self, *, apply: bool = False) -> Reweighted:
        """Let imported records that nothing confirmed for 180 days fade to salience 0. A dry run, unless `apply`."""
        from pu.upkeep.reweight import reweight

        self._store.require()
        return self._store.write(lambda draft: reweight(draft, apply), dry_run=not apply)

    def forget(self, id: str, *, apply: bool = False, mentions: bool = False) -> Forgotten:
        """Erase a capture, claim, entity or import for good, with what rests only on it. A dry run, unless `apply`.

        With `mentions`, an entity takes along every capture that names it.
        """
        from pu.upkeep.forget import forget

        return forget(self._store, id, apply=apply, mentioning=mentions)

    def validate(self) -> Report:
        """Check the whole archive, and change nothing."""
        from pu.upkeep.validate import validate

        return validate(self._store)

    def repair(self) -> Repaired:
        """Refill damaged and missing lines and blobs from snapshots. Its `findings` are what is still wrong."""
        from pu.upkeep.repair import repair

        return repair(self._store)

    def snapshot(self, to: Path | None = None, *, if_due: bool = False, keep: int | None = None) -> Cut:
        """Write a verified zip of the archive and of pu itself into the folder `to`, or else into backups/.

        With `if_due`, only if the last one there is seven days old and something has changed.
        """
        from pu.upkeep.snapshots import cut

        return cut(self._store, None if to is None else os.fspath(to), if_due=if_due, keep=keep)

    def snapshots(self, folder: Path | None = None) -> list[Listing]:
        """The snapshots in `folder`, or else all that the archive knows of, oldest first. Each is checked."""
        from pu.upkeep.snapshots import listed

        return listed(self._store, None if folder is None else os.fspath(folder))

    def restore(self, snapshot: Path, *, scope: str = "data", apply: bool = False) -> Restored:
        """Say what putting back a snapshot's "data", "code" or "all" would change, or `apply` it.

        What is replaced is kept under backups/, and what was forgotten stays forgotten.
        """
        from pu.upkeep.restore import restore

        return restore(self._store, os.fspath(snapshot), scope=scope, apply=apply)


def _paths(paths: Path | Sequence[Path]) -> list[str]:
    return [os.fspath(paths)] if isinstance(paths, (str, os.PathLike)) else [os.fspath(path) for path in paths]


def _encoding(data: bytes | None) -> str | None:
    """How to read bytes that are not UTF-8, if they clearly say. They are stored unchanged either way."""
    if data is None or len(data) > limits.TEXT_BYTES:
        return None
    try:
        if "\0" not in data.decode():
            return None
    except UnicodeDecodeError:
        pass
    from pu.importers.decoding import detect_encoding
    from pu.importers.source import bytes_source
    from pu.model.errors import PuError

    try:
        codec = detect_encoding(bytes_source("the text", data))
    except PuError:
        return None
    return None if codec.startswith("utf-8") else codec
