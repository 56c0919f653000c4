"""Automatic capture: which prompts are kept, in what form, and what happens when the archive cannot take one."""

import os
from typing import NamedTuple

from pu.model import limits
from pu.model.errors import PuError
from pu.model.messages import Message
from pu.model.time import When, local, utc
from pu.store import clock, spool
from pu.store.capture_request import CaptureRequest, checked
from pu.store.prompts import add_prompt
from pu.store.spool import Prompt
from pu.store.store import Store


class Heard(NamedTuple):
    """What became of a prompt that was kept."""

    id: str  # Of its capture.
    tier: str
    masked: bool
    spooled: bool  # It is on disk, and becomes a capture with this id when the archive is next free.


def prepare(text: str, session: str | None, ref: str | None) -> Prompt | None:
    """A prompt as it is to be kept, with its secrets masked; None if the gate skips it. No file is touched."""
    from pu.text.gate import rules

    if not text.lstrip("\ufeff").strip():
        return None
    tier = rules.judge(text).tier
    if tier == "skip":
        return None
    from pu.text import masking

    checked(CaptureRequest(limits.encodable(text, "prompt")))  # Refuses a text that is too long to be worth masking.
    masked_text = masking.mask(text)
    request = checked(CaptureRequest(masked_text.encode(), session=session, ref=ref))
    return Prompt(
        id=os.urandom(10).hex(),
        text=masked_text,
        at=When(local(utc(clock.now()))).encode(),
        session=request.session,
        ref=request.ref,
        tier=tier,
        masked=masked_text != text,
    )


def keep(store: Store, prompt: Prompt) -> Heard:
    """Capture a prompt, or spool it if the archive refuses. After an error it is in neither place."""
    try:
        id = store.write(lambda draft: add_prompt(draft, prompt), checked=True)
    except PuError as error:
        store.notify(Message("store.error-as-notice", cause=error.cause, hint=error.hint, code=error.code))
        return defer(store, prompt)
    return Heard(id, prompt.tier, prompt.masked, spooled=False)


def defer(store: Store, prompt: Prompt) -> Heard:
    """Spool a prompt. That takes no lock, and is harmless if the prompt has been captured after all."""
    with store.storage_errors("write to"):
        spool.put(store.spool, prompt)
    return Heard(prompt.id, prompt.tier, prompt.masked, spooled=True)
