"""Earlier names for what is in `pu.facts.remember_request`, kept for the programs that import them."""

from pu.facts.remember_request import (
    AGENT_LAYERS,
    KINDS,
    Attachment,
    ClaimInput,
    FollowupInput,
    LinkInput,
    Mention,
    RememberRequest,
    as_request,
    checked,
    part,
)

Telling = RememberRequest
Meaning = ClaimInput
Tie = LinkInput
Reminder = FollowupInput

__all__ = [
    "AGENT_LAYERS",
    "KINDS",
    "Attachment",
    "Meaning",
    "Mention",
    "Reminder",
    "Telling",
    "Tie",
    "as_request",
    "checked",
    "part",
]
