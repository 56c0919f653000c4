"""An earlier name of `pu.facts.remember_request`, kept for the programs that import it."""

from pu.facts.remember_request import Attachment, Meaning, Mention, Reminder, Telling, Tie

__all__ = ["Attachment", "Meaning", "Mention", "Reminder", "Telling", "Tie"]
