"""Answering one event of a client's hooks. The person waits meanwhile, so all work on the archive has a deadline."""

from __future__ import annotations

import json
import os
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple

from pu.agent.hook import context
from pu.archive import Archive
from pu.model import limits
from pu.model.errors import PuError
from pu.store import location
from pu.text.client_prompts import typed_in_claude_code, typed_in_codex
from pu.text.memory_frame import without_recalled

if TYPE_CHECKING:
    from pu.recall.prompt_recall import Reminders
    from pu.store.autocapture import Heard

SECONDS = 1.5
MOST_SECONDS = 600
EVENT_BYTES = 7 * limits.TEXT_BYTES  # JSON may spell a byte in six.
_LOCK_SECONDS = 0.4
_MASKED_A_SECOND = 1_000_000  # Characters, of a text that is thick with secrets.


class Event(NamedTuple):
    name: str
    session: str | None
    folder: str | None
    prompt: str
    ref: str | None
    continued: bool  # A Stop hook has sent the agent back already in this turn.


class Reply:
    """It is filled in as the work goes on, so that whatever was done by the deadline can be given."""

    def __init__(self) -> None:
        self.event = ""
        self.text = ""  # For the agent.
        self.warning = ""  # For the person.
        self.remarks: list[str] = []  # For the client's log.
        self.late = False  # The archive needs more time than a hook has, and a thread is still at work on it.

    def output(self) -> str:
        if self.event == "SessionStart" and not self.warning:
            return self.text
        found: dict[str, object] = {"systemMessage": self.warning} if self.warning else {}
        if self.text and self.event == "Stop":
            found |= {"decision": "block", "reason": self.text}
        elif self.text:
            found["hookSpecificOutput"] = {"hookEventName": self.event, "additionalContext": self.text}
        return json.dumps(found) if found else ""


def described(error: BaseException) -> str:
    """An unforeseen error is named but not quoted: its message could hold the prompt."""
    return f"{error} [{error.code}]" if isinstance(error, PuError) else f"The hook failed with {type(error).__name__}."


def within(seconds: float, job: Callable[[], object], reply: Reply) -> bool:
    """Run `job`, and say whether it ended in time. If not, it goes on until the process ends."""

    def guarded() -> None:
        try:
            job()
        except Exception as error:
            reply.remarks.append(described(error))

    thread = threading.Thread(target=guarded, daemon=True)
    thread.start()
    thread.join(seconds)
    if thread.is_alive():  # Or each system call of what is left to do would wait 5 ms for the busy thread.
        sys.setswitchinterval(0.0001)
    return not thread.is_alive()


def _whole(value: object) -> str | None:
    """A string of the event, with U+FFFD for half a surrogate pair, as a client makes by cutting an emoji."""
    if not isinstance(value, str):
        return None
    return value if value.isascii() else value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _label(value: object) -> str | None:
    text = _whole(str(value) if type(value) is int else value)
    return text and (text.strip()[: limits.LABEL_BYTES // 4] or None)


def _typed(event: dict[str, Any]) -> str:
    """The person's own part of the prompt. One to which the client added nothing stays byte for byte."""
    prompt = _whole(event.get("prompt")) or ""
    typed = (typed_in_codex if "turn_id" in event else typed_in_claude_code)(prompt).strip()
    return without_recalled(prompt if typed == prompt.strip() else typed)


def parse(data: bytes) -> Event:
    if len(data) > EVENT_BYTES:
        raise limits.over_limit("a hook's event", EVENT_BYTES, "Keep a large text with `pu capture --attach`.")
    found: Any = None
    with suppress(ValueError, RecursionError):
        found = json.loads(data.decode(json.detect_encoding(data), "replace"), strict=False)
    if not isinstance(found, dict) or not isinstance(found.get("hook_event_name"), str):
        hint = "A client runs this command; `pu setup claude-code` registers it."
        raise PuError("bad-event", "The input is not a JSON object with a hook_event_name.", hint)
    folder = found.get("cwd")
    return Event(
        found["hook_event_name"],
        _label(found.get("session_id")),
        folder if isinstance(folder, str) else None,
        _typed(found),
        _label(found.get("prompt_id") or found.get("turn_id")),
        bool(found.get("stop_hook_active")),
    )


def _is_excluded(event: Event) -> bool:
    excluded = location.excluded_folders()
    # An agent may leave its project's folder, and is still in that project.
    folders = (event.folder or os.curdir, os.environ.get("CLAUDE_PROJECT_DIR"))
    return bool(excluded) and any(location.is_within(folder, excluded) for folder in folders if folder)


def _on_start(archive: Archive, event: Event, seconds: float, reply: Reply) -> None:
    def job() -> None:
        brief = archive.brief()
        if brief.captures or brief.due:
            reply.text = context.for_session(brief, event.session)

    reply.late = not within(seconds, job, reply)


def _on_prompt(archive: Archive, event: Event, seconds: float, reply: Reply) -> None:
    prompt = archive.consider(event.prompt, session=event.session, ref=event.ref)
    found: list[Reminders] = []
    heard: list[Heard] = []

    def job() -> None:
        try:  # Before the capture, which would otherwise be the best match for itself.
            if archive.exists():
                found.append(archive.remind(event.prompt, session=event.session))
        except Exception as error:  # The words matter more than the reminders.
            reply.remarks.append(described(error))
        if prompt:
            heard.append(archive.hear(prompt))

    reply.late = not within(seconds, job, reply)
    try:
        if prompt and not heard:
            heard.append(archive.hear(prompt, later=True))
    finally:
        reply.text = context.for_prompt(heard[0] if heard else None, found[0] if found else None)


def _on_stop(archive: Archive, event: Event, seconds: float, reply: Reply) -> None:
    def job() -> None:
        # A footprint is too slight to be brought up again after its own turn.
        still_open = [
            capture
            for capture in archive.check(event.session)
            if capture.tier != "footprint" or event.ref in (None, capture.ref)
        ]
        if still_open:
            reply.text = context.for_stop(still_open)

    if event.session and not event.continued and location.is_strict():
        reply.late = not within(seconds, job, reply)


_HANDLERS = {"SessionStart": _on_start, "UserPromptSubmit": _on_prompt, "Stop": _on_stop}


def _is_too_long_to_wait_for(event: Event, seconds: float) -> bool:
    """Masking cannot be cut short, nor a prompt spooled unmasked. One over the limit is refused before masking."""
    slow = event.name == "UserPromptSubmit" and len(event.prompt) > max(seconds, SECONDS) * _MASKED_A_SECOND
    return slow and len(event.prompt.encode()) <= limits.TEXT_BYTES


def respond(data: bytes, locate: Callable[[], str], seconds: float, reply: Reply) -> None:
    """Fill in the reply to an event. This raises nothing."""
    try:
        event = parse(data)
        reply.event = event.name
        # Settings that cannot be read might exclude this folder, so their error ends the work too.
        if event.name in _HANDLERS and not _is_excluded(event):
            if _is_too_long_to_wait_for(event, seconds):
                _start_in_background(locate(), event=data)
                reply.remarks.append("The prompt is very long. It is being gated, masked and kept in the background.")
                return
            archive = Archive(locate(), notify=reply.remarks.append, timeout=_LOCK_SECONDS)
            _HANDLERS[event.name](archive.for_agent(), event, seconds, reply)
    except Exception as error:
        reply.remarks.append(described(error))
        if reply.event == "UserPromptSubmit":
            reply.warning = f"pu did not keep this prompt. {described(error)}"


def catch_up_in_background(root: str) -> None:
    """Start a process that outlives the hook, to finish the index and take the spool. No hook would have the time."""
    _start_in_background(root, "--catch-up")


def _start_in_background(root: str, *arguments: str, event: bytes = b"") -> None:
    """Another hook, for which nobody waits. It gets `event` through a pipe, so no secret touches the disk."""
    import subprocess

    from pu.agent.setup import command_line

    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
    process = subprocess.Popen(
        [*command_line.command("hook", root), *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env={**os.environ, "PU_HOOK_SECONDS": str(MOST_SECONDS)},
        start_new_session=True,
        creationflags=flags,
    )
    assert process.stdin
    with process.stdin as pipe:
        pipe.write(event)
