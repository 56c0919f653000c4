"""Answering one event of a client's hooks. The person waits meanwhile, so all work on the archive has a deadline."""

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
    from pu.facts.autocapture import Heard
    from pu.recall.prompt_recall import Reminders

DEADLINE_SECONDS = 1.5  # The deadline, unless PU_HOOK_SECONDS gives another.
MAX_DEADLINE_SECONDS = 600  # The longest deadline. A hook that runs in the background has this one.
MAX_EVENT_BYTES = (
    7 * limits.TEXT_BYTES
)  # JSON may spell each byte of a prompt in six, and an event has other fields too.
_LOCK_SECONDS = 0.4  # How long to wait for another writer.
_MASKED_CHARACTERS_PER_SECOND = 1_000_000  # The speed of masking at its slowest, on a text full of secrets.
_MAX_LABEL_CHARACTERS = limits.LABEL_BYTES // 4  # A character takes up to four bytes in UTF-8.
_SHORT_SWITCH_SECONDS = 0.0001


class Event(NamedTuple):
    name: str  # Such as "UserPromptSubmit".
    session: str | None
    folder: str | None  # The client's working folder.
    prompt: str  # Only what the person typed.
    ref: str | None  # The client's id for the prompt or the turn.
    continued: bool  # A Stop hook has sent the agent back already in this turn.


class Reply:
    """The hook's answer. It is filled in as the work goes on, so that what is done by the deadline can be given."""

    def __init__(self) -> None:
        self.event = ""
        self.text = ""  # For the agent.
        self.warning = ""  # For the person.
        self.remarks: list[str] = []  # For the client's log.
        self.late = False  # The archive needs more time than a hook has, and a thread is still at work on it.

    def output(self) -> str:
        """What to print for the client: plain text at the start of a session, otherwise JSON, or nothing."""
        if self.event == "SessionStart" and not self.warning:
            return self.text
        fields: dict[str, object] = {"systemMessage": self.warning} if self.warning else {}
        if self.text and self.event == "Stop":
            fields |= {"decision": "block", "reason": self.text}
        elif self.text:
            fields["hookSpecificOutput"] = {"hookEventName": self.event, "additionalContext": self.text}
        return json.dumps(fields) if fields else ""


def describe_error(error: BaseException) -> str:
    """An error as one line for the person. An unforeseen one is only named: its message could hold the prompt."""
    return f"{error} [{error.code}]" if isinstance(error, PuError) else f"The hook failed with {type(error).__name__}."


def run_with_deadline(seconds: float, job: Callable[[], object], reply: Reply) -> bool:
    """Run `job` in a thread, and say whether it ended in time. If not, it goes on until the process ends.

    An error in the job becomes a remark in `reply`.
    """

    def guarded() -> None:
        try:
            job()
        except Exception as error:
            reply.remarks.append(describe_error(error))

    thread = threading.Thread(target=guarded, daemon=True)
    thread.start()
    thread.join(seconds)
    if thread.is_alive():
        # By default this thread would wait 5 ms for the busy one after each system call that it has left to make.
        sys.setswitchinterval(_SHORT_SWITCH_SECONDS)
    return not thread.is_alive()


def _valid_text(value: object) -> str | None:
    """A field of the event if it is a string, else None.

    Half of a surrogate pair, which a client leaves when it cuts an emoji in two, becomes U+FFFD.
    """
    if not isinstance(value, str):
        return None
    return value if value.isascii() else value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _label(value: object) -> str | None:
    """An id from the event, as a string that is short enough to store."""
    text = _valid_text(str(value) if type(value) is int else value)
    if not text:
        return text
    return text.strip()[:_MAX_LABEL_CHARACTERS] or None


def _typed_prompt(fields: dict[str, Any]) -> str:
    """The person's own part of the prompt. A prompt to which the client added nothing stays byte for byte."""
    prompt = _valid_text(fields.get("prompt")) or ""
    is_codex = "turn_id" in fields
    typed = typed_in_codex(prompt) if is_codex else typed_in_claude_code(prompt)
    nothing_added = typed.strip() == prompt.strip()
    return without_recalled(prompt if nothing_added else typed.strip())


def parse(data: bytes) -> Event:
    if len(data) > MAX_EVENT_BYTES:
        raise limits.over_limit("a hook's event", MAX_EVENT_BYTES, "Keep a large text with `pu capture --attach`.")
    fields: object = None
    with suppress(ValueError, RecursionError):
        fields = json.loads(data.decode(json.detect_encoding(data), "replace"), strict=False)
    if not isinstance(fields, dict) or not isinstance(fields.get("hook_event_name"), str):
        hint = "A client runs this command; `pu setup claude-code` registers it."
        raise PuError("bad-event", "The input is not a JSON object with a hook_event_name.", hint)
    folder = fields.get("cwd")
    return Event(
        name=fields["hook_event_name"],
        session=_label(fields.get("session_id")),
        folder=folder if isinstance(folder, str) else None,
        prompt=_typed_prompt(fields),
        ref=_label(fields.get("prompt_id") or fields.get("turn_id")),
        continued=bool(fields.get("stop_hook_active")),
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

    reply.late = not run_with_deadline(seconds, job, reply)


def _on_prompt(archive: Archive, event: Event, seconds: float, reply: Reply) -> None:
    """Recall what is related to the prompt, and capture the prompt if the gate lets it through."""
    to_capture = archive.consider(event.prompt, session=event.session, ref=event.ref)
    related: Reminders | None = None
    captured: Heard | None = None

    def job() -> None:
        nonlocal related, captured
        try:  # Recall comes before the capture, which would otherwise be the best match for itself.
            if archive.exists():
                related = archive.remind(event.prompt, session=event.session)
        except Exception as error:  # A failure to recall must not lose the prompt.
            reply.remarks.append(describe_error(error))
        if to_capture:
            captured = archive.hear(to_capture)

    reply.late = not run_with_deadline(seconds, job, reply)
    spooled = None
    try:
        if to_capture and not captured:  # The job failed or is late, so the prompt goes to the spool.
            spooled = archive.hear(to_capture, later=True)
    finally:
        reply.text = context.for_prompt(captured or spooled, related)


def _on_stop(archive: Archive, event: Event, seconds: float, reply: Reply) -> None:
    """In strict mode, send the agent back once if its session has open captures."""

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
        reply.late = not run_with_deadline(seconds, job, reply)


_HANDLERS = {"SessionStart": _on_start, "UserPromptSubmit": _on_prompt, "Stop": _on_stop}


def _is_too_long_to_mask_in_time(event: Event, seconds: float) -> bool:
    """Masking cannot be interrupted at the deadline, and a prompt may not be spooled before it is masked."""
    maskable = max(seconds, DEADLINE_SECONDS) * _MASKED_CHARACTERS_PER_SECOND
    if event.name != "UserPromptSubmit" or len(event.prompt) <= maskable:
        return False
    # A prompt over the size limit takes no time: it is refused before masking.
    return len(event.prompt.encode()) <= limits.TEXT_BYTES


def respond(data: bytes, locate: Callable[[], str], seconds: float, reply: Reply) -> None:
    """Fill in the reply to the event in `data`. `locate` gives the archive's folder. This raises nothing."""
    try:
        event = parse(data)
        reply.event = event.name
        # Settings that cannot be read might exclude this folder, so their error ends the work too.
        if event.name not in _HANDLERS or _is_excluded(event):
            return
        if _is_too_long_to_mask_in_time(event, seconds):
            _start_in_background(locate(), event=data)
            reply.remarks.append("The prompt is very long. It is being gated, masked and kept in the background.")
            return
        archive = Archive(locate(), notify=reply.remarks.append, timeout=_LOCK_SECONDS)
        _HANDLERS[event.name](archive.for_agent(), event, seconds, reply)
    except Exception as error:
        reply.remarks.append(describe_error(error))
        if reply.event == "UserPromptSubmit":
            reply.warning = f"pu did not keep this prompt. {describe_error(error)}"


def catch_up_in_background(root: str) -> None:
    """Start a process that outlives the hook, to update the index and move spooled prompts into the ledger."""
    _start_in_background(root, "--catch-up")


def _start_in_background(root: str, *arguments: str, event: bytes = b"") -> None:
    """Start another `pu hook` and do not wait. It gets `event` through a pipe, so no secret touches the disk."""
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
        env={**os.environ, "PU_HOOK_SECONDS": str(MAX_DEADLINE_SECONDS)},
        start_new_session=True,
        creationflags=flags,
    )
    assert process.stdin
    with process.stdin as pipe:
        pipe.write(event)
