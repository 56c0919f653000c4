"""What is said of a file, a folder or a zip that gave no messages."""

from pu.importers.pipeline.folder_plan import UNKNOWN_FORMAT
from pu.importers.pipeline.prepare import ImportedFile, skip_reasons
from pu.importers.readers.sanitize import MALFORMED, UNDATABLE
from pu.model.errors import PuError
from pu.model.messages import Message

_REASONS_SHOWN = 5
_UNREADABLE = (MALFORMED.reason, UNDATABLE.reason, UNKNOWN_FORMAT.reason)


def check(files_by_target: list[tuple[str, list[ImportedFile]]]) -> list[str]:
    """Refuse an import that has no messages, or a target that could not be read. Returns notices of the empty rest.

    A target that was understood and is merely empty, such as a session of tool calls, does not stop the others.
    """
    empty = [(name, files) for name, files in files_by_target if not any(file.messages for file in files)]
    for name, files in empty:
        if refusal := next((file.refusal for file in files if file.refusal), None):
            raise refusal
        if len(empty) == len(files_by_target) or any(map(_is_unreadable, files)):
            advice = [notice for file in files for notice in file.notices]
            hint = advice[0] if advice else Message("importers.no-messages")
            raise PuError("no-messages", _no_messages(name, files), hint, path=name)
    notices = [_no_messages(name, files) for name, files in empty]
    for _, files in files_by_target:
        notices += [_no_messages(file.source.name, [file]) for file in files if _is_damaged(file)]
    return notices


def _is_unreadable(file: ImportedFile) -> bool:
    return any(reason in file.skip_reasons for reason in _UNREADABLE)


def _is_damaged(file: ImportedFile) -> bool:
    """Whether a file was recognised, and yet nothing of it could be read."""
    return not file.messages and _is_unreadable(file) and UNKNOWN_FORMAT.reason not in file.skip_reasons


def _no_messages(name: str, files: list[ImportedFile]) -> str:
    why = ", ".join(f"{count:,} {reason}" for reason, count in skip_reasons(files).most_common(_REASONS_SHOWN))
    return f"{name} holds no messages: {why}." if why else f"{name} holds no messages."
