"""The second half of an import: appending what is new, in transactions of about a thousand messages."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from hashlib import sha256

from pu.importers.formats.registry import FORMATS
from pu.importers.message import Card
from pu.importers.pipeline.prepare import Choices, File, Row
from pu.importers.readers.source import Source
from pu.model import limits
from pu.model.records import Body
from pu.store import change_guard, platform
from pu.store.blobs import Staged, digest_of
from pu.store.captures import file_name
from pu.store.draft import Draft, new_body
from pu.store.import_state import Known, undone_batches
from pu.store.index.view import View
from pu.store.store import Store

_TRANSACTION, _TRANSACTION_BYTES = 1000, 4 << 20
_RELATIONS = ("corrects", "derived_from", "attached_to")


def groups(rows: Iterable[Row], most: int, most_bytes: int) -> Iterator[list[Row]]:
    group: list[Row] = []
    size = 0
    for row in rows:
        group.append(row)
        size += len(row[2])
        if len(group) >= most or size >= most_bytes:
            yield group
            group, size = [], 0
    if group:
        yield group


def _pieces(source: Source) -> Iterator[bytes]:
    with source.open() as stream:
        yield from iter(partial(stream.read, platform.CHUNK), b"")


class Batch:
    def __init__(self, store: Store, choices: Choices) -> None:
        self.store, self.choices = store, choices
        self.body = new_body("batch", private=choices.private)
        self.files: list[File] = []
        self.zips: dict[int, Source] = {}  # For the number of a file, the zip that it is in.
        self.known = Known()
        self._watch = store.read(change_guard.Watch)
        self.added = 0
        self.claims: Counter[str] = Counter()
        self.notices: list[str] = []
        self._records: dict[int | Source, tuple[Body, bytes | Staged | None]] = {}
        self._staged: list[Staged] = []

    def _content(self, source: Source) -> bytes | Staged:
        if source.size <= 1 << 16:
            return b"".join(_pieces(source))
        self._staged.append(self.store.blobs.stage(_pieces(source)))
        return self._staged[-1]

    def _say_not_kept(self, name: str, why: str) -> None:
        self.notices.append(f"The original of {name} is not kept: it {why}.")

    def _describe(
        self, source: Source, name: str, members: list[File], keep: bool
    ) -> tuple[Body, bytes | Staged | None]:
        reasons = {reason for file in members for reason in file.reasons}
        if keep and ("forgotten" in reasons or source.size > limits.ATTACHMENT_BYTES):
            why = "holds a forgotten message" if "forgotten" in reasons else "is over 2 GiB"
            self._say_not_kept(name, why)
            keep = False
        elif keep and any(file.masked or FORMATS[file.format].gated for file in members):
            self.notices.append(f"The kept original of {name} holds all that was masked or passed over.")
        content = self._content(source) if keep and source.size else None
        digest = content.sha256 if isinstance(content, Staged) else digest_of([content] if content else _pieces(source))
        # Forgetting finds an original by a capture's `file`, or else by this mark.
        repeats = bool(content) and (source in self.zips.values() or any(r.startswith("already") for r in reasons))
        about = {"format": members[0].format, "name": name, "size": source.size, "sha256": digest}
        marks = {"kept": bool(content), "repeats": repeats, "private": self.choices.private}
        return new_body("file", batch=self.body["id"], **about, **marks), content

    def _prepare(self, number: int) -> None:
        """Hash a file, and copy it if it is to be kept, before the lock is taken."""
        file, container = self.files[number], self.zips.get(number)
        if container and container not in self._records:
            members = [self.files[n] for n, other in self.zips.items() if other == container and self.files[n].messages]
            name = file_name(container.name)
            self._records[container] = self._describe(container, name, members, self.choices.keep_original)
        if number not in self._records:
            keep = FORMATS[file.format].kept or (self.choices.keep_original and not container)
            name = file.name.encode(errors="replace").decode()[-1000:] if file.is_member else file_name(file.name)
            self._records[number] = self._describe(file.source, name, [file], keep)

    def _new(self, view: View, rows: list[Row]) -> tuple[list[Row], list[tuple[int, str]]]:
        """Another writer may have added some of these since they were read, and a file may repeat itself."""
        self.known.refresh(view)
        if self.body["id"] in self.known.erased or self._watch.went_back(view):
            raise change_guard.changed("import")
        new: dict[bytes, Row] = {}
        skipped = []
        erased = self.known.erased
        for row in rows:
            reason = "already imported" if row[1] in new else self.known.reason_to_skip(row[1])
            if not reason and "id" in row[3]:
                held = view.capture(row[3]["id"], text=False)
                undone = held and held.batch in undone_batches(view)
                reason = "forgotten" if row[3]["id"] in erased else "already imported" if held and not undone else None
            if reason:
                skipped.append((row[0], reason))
            else:
                new[row[1]] = row
        return list(new.values()), skipped

    def _transaction(self, draft: Draft, group: list[Row], attached: dict[bytes, bytes | Staged]) -> Counter[str]:
        view, batch = draft.view, self.body["id"]
        bodies = [] if view.record(batch) else [self.body]
        numbers = dict.fromkeys(row[0] for row in group)
        zips = dict.fromkeys(self.zips[number] for number in numbers if number in self.zips)
        for record, content in (*(self._records[key] for key in zips), *(self._records[key] for key in numbers)):
            if view.record(record["id"]) or record["id"] in self.known.erased:
                continue
            if content and self._watch.forgot(view):
                self._say_not_kept(record["name"], "may hold what was forgotten just now")
                record = {name: value for name, value in record.items() if name not in ("kept", "repeats")}
            elif content:
                draft.keep(content)
            bodies.append(record)
        packed = b"\n".join([row[2] for row in group])
        shared = {"blob": draft.keep(packed) if any(row[2] for row in group) else None, "batch": batch}
        shared |= {"private": True} if self.choices.private else {}
        start, special = 0, []
        for row in group:
            number, found, data, fields, extra = row
            body = new_body("capture")
            body.update(shared, start=start, size=len(data), sha256=sha256(data).hexdigest())
            body.update(fields, file=self._records[number][0]["id"])
            if not (extra and "exact" in extra):
                body["identity"] = found.hex()
            if extra:
                special.append((row, body))
            bodies.append(body)
            start += len(data) + 1
        if special:
            self._complete(draft, special, attached)
        draft.extend(bodies)
        return self._claim(draft, special)

    def _complete(self, draft: Draft, special: list[tuple[Row, Body]], attached: dict[bytes, bytes | Staged]) -> None:
        """Fill in what needs the archive: the version that a note corrects, and an exported capture's relations."""
        from pu.importers.pipeline.versions import Versions

        view = draft.view
        versions, here = Versions(view, [row for row, _ in special], self.body["id"]), set()
        for row, body in special:
            if content := attached.get(row[1]):
                name = draft.keep(content)
                body.update(
                    blob=name, sha256=name, start=0, size=content.size if isinstance(content, Staged) else len(content)
                )
            if "id" in row[3]:
                if view.position(body["id"]) is not None:  # An undone import holds that id.
                    body["id"] = new_body("capture")["id"]
                for name in (name for name in _RELATIONS if name in body):
                    if body[name] not in here and view.position(body[name]) is None:
                        del body[name]
                here.add(body["id"])
            elif old := versions.previous(self.files[row[0]], self._records[row[0]][0]["name"], row):
                body |= {"corrects": old.id} | ({"private": True} if old.private else {})

    def _claim(self, draft: Draft, special: list[tuple[Row, Body]]) -> Counter[str]:
        statuses: Counter[str] = Counter()
        for (*_, extra), body in special:
            if extra and "card" in extra:
                from pu.importers.pipeline import contact_claims

                draft.batch = self.body["id"]
                made, remarks = contact_claims.claim(draft, Card(*extra["card"]), body["id"], "private" in body)
                statuses.update(made)
                self.notices += [remark for remark in remarks if remark not in self.notices]
        return statuses

    def take_turn(self, rows: list[Row]) -> None:
        """Write these under one hold of the lock. What landed is counted even if the rest then fails."""
        drafts: list[Draft] = []
        done: list[tuple[int, Counter[str]]] = []

        def job(draft: Draft) -> list[tuple[int, str]]:
            drafts[:], done[:] = [draft], []
            new, skipped = self._new(draft.view, rows)
            for group in groups(new, _TRANSACTION, _TRANSACTION_BYTES):
                done.append((len(group), self._transaction(draft, group, attached)))
                draft.cut()
            return skipped

        if self.choices.dry_run:
            new, skipped = self.store.read(lambda view: self._new(view, rows))
            self.known.held.update(row[1] for row in new)
            self.added += len(new)
        else:
            try:
                with self.store.storage_errors("write to"):
                    for number in dict.fromkeys(row[0] for row in rows):
                        self._prepare(number)
                    attached = {
                        found: self._content(self.files[number].attachments[extra["attachment"]])
                        for number, found, _, _, extra in rows
                        if extra and "attachment" in extra
                    }
                skipped = self.store.write(job, checked=True)
                self._watch.reach(drafts[0].view)
            finally:
                for count, statuses in done[: drafts[0].landed if drafts else 0]:
                    self.added += count
                    self.claims += statuses
        for number, reason in skipped:
            self.files[number].reasons[reason] += 1

    def close(self) -> None:
        for staged in self._staged:
            platform.discard(staged.path)
