"""Reading a client's event and wording the answer, each as the client's profile says."""

import json
from contextlib import suppress
from typing import Any, NamedTuple

from pu.agent.client_profiles import DEFAULT, PROFILES, Moment, Profile
from pu.model import limits
from pu.model.errors import PuError
from pu.text.memory_frame import without_recalled

# JSON may spell each byte of a prompt in six, and an event has other fields too.
MAX_EVENT_BYTES = 7 * limits.TEXT_BYTES
_MAX_LABEL_CHARACTERS = limits.LABEL_BYTES // 4  # A character takes up to four bytes in UTF-8.
_MOMENTS: tuple[Moment, ...] = ("start", "prompt", "stop")


class Event(NamedTuple):
    client: Profile
    name: str  # Such as "UserPromptSubmit".
    moment: Moment | None  # None for an event that pu does not answer.
    session: str | None
    folders: list[str]  # The client's working folders.
    prompt: str  # Only what the person typed.
    ref: str | None  # The client's id for the prompt or the turn.
    continued: bool  # The hook has sent the agent back already in this turn.
    scheduled: list[str]  # The prompts that the model has scheduled for itself, cleaned as `prompt` is.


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


def _listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def _typed_prompt(client: Profile, value: object) -> str:
    """The person's own part of the prompt. A prompt to which the client added nothing stays byte for byte."""
    prompt = _valid_text(value) or ""
    typed = client.typed(prompt)
    nothing_added = typed.strip() == prompt.strip()
    return without_recalled(prompt if nothing_added else typed.strip())


def _sender(fields: dict[str, Any], registered_for: str | None) -> Profile:
    """The client that sent an event. An editor also runs the hooks that were registered for Claude Code."""
    registered = PROFILES.get(registered_for or "", DEFAULT)
    if registered is not DEFAULT:
        return registered
    return next(
        (client for client in PROFILES.values() if client.telltale_field and client.telltale_field in fields), DEFAULT
    )


def _moment(client: Profile, name: str) -> Moment | None:
    """What an event's name stands for. A client that runs Claude Code's hooks may use Claude Code's names."""
    for events in (client.events, DEFAULT.events):
        if name in events:
            return _MOMENTS[events.index(name)]
    return None


def parse(data: bytes, registered_for: str | None) -> Event:
    """The event in `data`. `registered_for` is the client that the hook's command names, if it names one."""
    if len(data) > MAX_EVENT_BYTES:
        raise limits.over_limit("a hook's event", MAX_EVENT_BYTES, "Keep a large text with `pu capture --attach`.")
    fields: dict[str, Any] = {}
    with suppress(ValueError, RecursionError):
        decoded = json.loads(data.decode(json.detect_encoding(data), "replace"), strict=False)
        fields = decoded if isinstance(decoded, dict) else {}
    client = _sender(fields, registered_for)
    name = fields.get(client.event_field)
    if not isinstance(name, str):
        hint = "A client runs this command; `pu setup claude-code` registers it."
        raise PuError("bad-event", "The input is not a JSON object with a hook_event_name.", hint)
    folders = [fields.get("cwd"), *_listed(fields.get("workspace_roots"))]
    schedules = [schedule for schedule in _listed(fields.get("session_crons")) if isinstance(schedule, dict)]
    return Event(
        client=client,
        name=name,
        moment=_moment(client, name),
        session=_label(fields.get(client.session_field) or fields.get(DEFAULT.session_field)),
        folders=[folder for folder in folders if folder and isinstance(folder, str)],
        prompt=_typed_prompt(client, fields.get("prompt")),
        ref=_label(fields.get(DEFAULT.ref_field) or fields.get(client.ref_field)),
        continued=bool(fields.get(client.continued_field)),
        scheduled=[_typed_prompt(client, schedule.get("prompt")) for schedule in schedules],
    )


def answer(event: Event, text: str, warning: str) -> str:
    """What to print for the client, if anything. `text` is for the agent, and `warning` for the person."""
    form = event.client.answer_form
    if form == "text-at-start" and event.moment == "start" and not warning:
        return text
    fields = _flat_answer(event, text, warning) if form == "flat" else _nested_answer(event, text, warning)
    return json.dumps(fields) if fields else ""


def _nested_answer(event: Event, text: str, warning: str) -> dict[str, object]:
    fields: dict[str, object] = {"systemMessage": warning} if warning else {}
    if text and event.moment == "stop":
        fields |= {"decision": "block", "reason": text}
    elif text:
        fields["hookSpecificOutput"] = {"hookEventName": event.name, "additionalContext": text}
    return fields


def _flat_answer(event: Event, text: str, warning: str) -> dict[str, object]:
    fields: dict[str, object] = {"continue": True} if event.moment == "prompt" else {}
    if warning:
        fields["user_message"] = warning
    if text:
        fields["followup_message" if event.moment == "stop" else "additional_context"] = text
    return fields
