"""Earlier names of the types in `pu.facts.remember_request`, kept for the programs that import them."""

from pu.facts.remember_request import Attachment, ClaimInput, FollowupInput, LinkInput, Mention, RememberRequest

Telling = RememberRequest
Meaning = ClaimInput
Tie = LinkInput
Reminder = FollowupInput

__all__ = ["Attachment", "Meaning", "Mention", "Reminder", "Telling", "Tie"]
