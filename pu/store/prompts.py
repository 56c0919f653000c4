"""Storing a prompt from the hook exactly once, however often it is offered."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pu.model.bodies import erased_ids
from pu.model.hashing import sha256
from pu.model.message_identity import hook_identity, tombstone_digest, with_occurrence
from pu.model.time import decode_when
from pu.store.capture_request import CaptureRequest, add_capture
from pu.store.index import keys
from pu.store.index.prompt_queries import identified_in_session

if TYPE_CHECKING:
    from pu.model.record_types import TombstoneBody
    from pu.store.draft import Draft
    from pu.store.spool import Prompt


def add_prompt(draft: Draft, prompt: Prompt) -> str:
    """Add a prompt's capture to the draft, unless it is stored already or has been forgotten, and return its id."""
    view = draft.view
    if view.position(prompt.id) is not None:
        return prompt.id
    data = prompt.text.encode()
    earlier = identified_in_session(view, prompt.session)
    if prompt.ref:
        # The ref alone does not show a repeat: a prompt that is typed during a turn may be given that turn's id.
        digest = sha256(data).digest()
        for id, ref, earlier_digest, _ in earlier:
            if ref == prompt.ref and earlier_digest == digest:
                return id
    tombstones = [record.body for record in view.records(keys.TOMBSTONES)]
    if prompt.id in erased_ids(tombstones):
        return prompt.id
    request = CaptureRequest(
        data,
        at=decode_when(prompt.at),
        session=prompt.session,
        ref=prompt.ref,
        identity=_unused_identity(prompt, {identity.hex() for *_, identity in earlier}, tombstones),
        masked=prompt.masked,
        via="hook",
        tier=prompt.tier,
    )
    add_capture(draft, request, id=prompt.id)
    return prompt.id


def _unused_identity(prompt: Prompt, used: set[str], tombstones: list[TombstoneBody]) -> str:
    """The identity of the first occurrence of these words in the session that is neither stored nor forgotten."""
    shared_identity = hook_identity(prompt.session, prompt.text)
    occurrence = 1
    while True:
        identity = with_occurrence(shared_identity, occurrence).hex()
        if identity not in used and not _is_forgotten(identity, tombstones):
            return identity
        occurrence += 1


def _is_forgotten(identity: str, tombstones: list[TombstoneBody]) -> bool:
    return any(tombstone_digest(tombstone["pepper"], identity) in tombstone["identities"] for tombstone in tombstones)
