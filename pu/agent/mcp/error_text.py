"""The library's errors as a model reads them: in terms of tools and arguments, not commands and flags."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pu.model.messages import worded

if TYPE_CHECKING:
    from pu.model.error_codes import ErrorCode
    from pu.model.errors import PuError

# What a model should do next, by error code. For these codes it takes the place of the error's own hint.
_NEXT_STEPS: dict[ErrorCode, str] = {
    "not-found": "Use an [id] from a reply. personal_remember also takes the message as text instead of a capture.",
    "ambiguous-entity": "Give one of those ids in place of the name.",
    "quote-not-in-source": "Copy its words, with none changed or left out. For an attachment, quote its description.",
    "weak-hypothesis": 'Add evidence: [{capture, quote}] from another capture, or use layer "unconfirmed".',
    "bad-correction": "corrects takes an applied claim of the same kind and field; personal_entity shows their ids.",
    "key-reused": "Use a new key for new content, or repeat the first call unchanged.",
    "unsettled": "The write may have landed. Ask the person to check the disk before you send it again.",
    "stale": "It goes on waiting for the person.",
    "already-decided": "The first decision stands.",
    "expired": "Remember it again if it still holds.",
}


def format_error(error: PuError) -> str:
    """One line with the error's code, its cause and the next step."""
    if error.code in _NEXT_STEPS:
        return f"Error [{error.code}]: {worded(error.cause, 'agent')} {_NEXT_STEPS[error.code]}"
    return f"Error [{error.code}]: {error.worded('agent')}"
