"""Prompts that wait in memory/spool, one to a file, because the archive could not take them when they were said."""

from __future__ import annotations

import json
import os
import time
from hashlib import sha256
from typing import NamedTuple

from pu.model import bodies, limits
from pu.model.errors import PuError
from pu.store import ledger, platform

_SUFFIX = ".prompt"


class Prompt(NamedTuple):
    """What the hook heard, ready to be stored."""

    id: str  # Of the capture that it will be. Choosing it early is what makes a second attempt harmless.
    text: str  # Masked already.
    at: str  # As the ledger has it.
    session: str | None
    ref: str | None
    tier: str
    masked: bool


def put(folder: str, prompt: Prompt) -> None:
    """On return it survives a crash. The words are written unescaped, so that `pu forget` can find a stray copy."""
    data = prompt.text.encode()
    head = json.dumps(prompt._replace(text=sha256(data).hexdigest())._asdict())
    platform.write_whole(
        os.path.join(folder, f"{time.time_ns():020}-{prompt.id}{_SUFFIX}"), [head.encode(), b"\n", data]
    )


def waiting(folder: str) -> list[str]:
    """The files, oldest first."""
    return [os.path.join(folder, name) for name in platform.names(folder) if name.endswith(_SUFFIX)]


def read(path: str) -> Prompt | None:
    """None for a damaged file."""
    head, _, data = b"".join(platform.chunks(path, 0, 2 * limits.TEXT_BYTES)).partition(b"\n")
    try:
        prompt = Prompt(**json.loads(head))
        body = {"type": "capture", "salt": "", "blob": prompt.text, "sha256": prompt.text, "start": 0, "size": 0}
        body |= {name: value for name, value in prompt._asdict().items() if value or name in ("id", "at")}
        if prompt.text != sha256(data).hexdigest() or bodies.fault(body | {"role": "user"}):
            return None
        return prompt._replace(text=data.decode())
    except (ValueError, TypeError, RecursionError, PuError):
        return None


def set_aside(path: str) -> str:
    target = os.path.join(os.path.dirname(os.path.dirname(path)), ledger.SET_ASIDE, os.path.basename(path))
    platform.move(path, target)
    return target
