"""Automatic capture: a prompt is gated, masked, and then kept exactly once, now or from the spool."""

from __future__ import annotations

import os
from hashlib import sha256
from itertools import count
from typing import TYPE_CHECKING, NamedTuple

from pu.model import limits
from pu.model.bodies import erased_ids
from pu.model.errors import PuError
from pu.model.message_identity import hook_identity, tombstone_digest, with_occurrence
from pu.model.time import When, decode_when, local, utc
from pu.store import captures, clock, platform, spool
from pu.store.spool import Prompt
from pu.store.store import INDEX_FAULTS

if TYPE_CHECKING:
    from pu.store.draft import Draft
    from pu.store.store import Store


class Heard(NamedTuple):
    id: str
    tier: str
    masked: bool
    spooled: bool  # It is on disk, and becomes a capture with this id when the archive is next free.


def prepare(text: str, session: str | None, ref: str | None) -> Prompt | None:
    """What is to be kept of a prompt; None if the gate skips it. No file is touched."""
    from pu.text.gate import rules

    if not text.lstrip("\ufeff").strip():
        return None
    tier = rules.judge(text).tier
    if tier == "skip":
        return None
    from pu.text import masking

    captures.checked(captures.CaptureRequest(limits.encodable(text, "prompt")))
    masked = masking.mask(text)
    words = captures.checked(captures.CaptureRequest(masked.encode(), session=session, ref=ref))
    at = When(local(utc(clock.now()))).encode()
    return Prompt(os.urandom(10).hex(), masked, at, words.session, words.ref, tier, masked != text)


def _add(draft: Draft, prompt: Prompt) -> str:
    """The id of the prompt's capture, which is added unless it is there already or has been forgotten."""
    view, data = draft.view, prompt.text.encode()
    if view.position(prompt.id) is not None:
        return prompt.id
    equals = "=" if prompt.session else "IS"  # Only the first can use the index of sessions.
    query = f"SELECT id, ref, sha256, identity FROM captures WHERE session {equals} ? AND identity IS NOT NULL"
    earlier = view.db.execute(query, (prompt.session,)).fetchall()
    # Other words under the same ref are kept too: a prompt that is typed during a turn may be given that turn's id.
    same = (prompt.ref, sha256(data).digest())
    for id, ref, digest, _ in earlier if prompt.ref else ():
        if (ref, digest) == same:
            return str(id)
    tombstones = [record.body for record in view.records("type:tombstone")]
    if prompt.id in erased_ids(tombstones):
        return prompt.id
    used = {identity.hex() for *_, identity in earlier}
    stem = hook_identity(prompt.session, prompt.text)
    identity = next(
        found
        for found in (with_occurrence(stem, number).hex() for number in count(1))
        if found not in used
        and not any(tombstone_digest(body["pepper"], found) in body["identities"] for body in tombstones)
    )
    words = captures.CaptureRequest(data, decode_when(prompt.at), prompt.session, ref=prompt.ref, identity=identity)
    captures.add_words(draft, words._replace(masked=prompt.masked, via="hook", tier=prompt.tier), id=prompt.id)
    return prompt.id


def keep(store: Store, prompt: Prompt) -> Heard:
    """Capture a prompt, or spool it if the archive refuses. After an error it is in neither place."""
    try:
        id = store.write(lambda draft: _add(draft, prompt), checked=True)
    except PuError as error:
        store.notify(f"{error} [{error.code}]")
        return defer(store, prompt)
    return Heard(id, prompt.tier, prompt.masked, False)


def defer(store: Store, prompt: Prompt) -> Heard:
    """Spool a prompt. That takes no lock, and is harmless if the prompt has been captured after all."""
    with store.storage_errors("write to"):
        spool.put(store.spool, prompt)
    return Heard(prompt.id, prompt.tier, prompt.masked, True)


def take_spooled(store: Store) -> None:
    """Capture what waits, in the order said. What cannot be written goes on waiting. The caller holds the lock."""
    try:
        for path in spool.waiting(store.spool):
            if (prompt := spool.read(path)) is None:
                store.notify(f"A spooled prompt is damaged. It is set aside in {spool.set_aside(path)}.")
                continue
            store.append(lambda draft, prompt=prompt: _add(draft, prompt))  # type: ignore[misc]
            os.remove(path)
            platform.sync_folder(store.spool)
    except (PuError, OSError, *INDEX_FAULTS):
        return
