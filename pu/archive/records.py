"""Every record that the library takes or returns, under one name that will keep working."""

from pu.facts.claiming import Written
from pu.facts.closing import Closed
from pu.facts.dossier import Dossier, Field, Neighbour, Stops
from pu.facts.feedback import Noted
from pu.facts.followups import Followup
from pu.facts.gate import Decided, Proposal
from pu.facts.links import Link
from pu.facts.naming import Named
from pu.facts.pages import Card, EntityPage, Name, Stored
from pu.facts.remembering import Remembered
from pu.facts.replay import Change, Picture, Replay
from pu.facts.shapes import Claim, Decision, Quote, Remark
from pu.facts.sql import Rows
from pu.facts.telling import Attachment, Meaning, Mention, Reminder, Telling, Tie
from pu.facts.timeline import Event, Timeline
from pu.importers.importing import Imported
from pu.importers.undoing import Import, Original, Undone
from pu.model.entities import Entity
from pu.model.records import Capture
from pu.model.time import When
from pu.recall.ask import Answer, Leads
from pu.recall.briefing import Brief
from pu.recall.browsing import Activity, Paged, Part, Period, Setting
from pu.recall.gather import Found, Gathered, Pattern
from pu.recall.graph import Association
from pu.recall.hits import Fact, Hit, Turn
from pu.recall.learned import Word
from pu.recall.lexicon import Entry
from pu.recall.reminding import Reminders
from pu.recall.survey import Loop, Subject, Survey
from pu.recall.trace import Linked, Trace
from pu.store.hearing import Heard
from pu.store.spool import Prompt
from pu.text.gate import Verdict
from pu.upkeep.export import Exported
from pu.upkeep.findings import Finding, Report
from pu.upkeep.forget import Forgotten, Item
from pu.upkeep.pull import Pulled
from pu.upkeep.repair import Mended, Repaired
from pu.upkeep.restore import FileChange, Newer, Restored
from pu.upkeep.review import Corrected, Review
from pu.upkeep.reweight import Fading, Reweighted
from pu.upkeep.snapshots import Cut, Listing
from pu.upkeep.status import LastSnapshot, Status

__all__ = [
    "Activity", "Answer", "Association", "Attachment", "Brief", "Capture", "Card", "Change", "Claim", "Closed",
    "Corrected", "Cut", "Decided", "Decision", "Dossier", "Entity", "EntityPage", "Entry", "Event", "Exported",
    "Fact", "Fading", "Field", "FileChange", "Finding", "Followup", "Forgotten", "Found", "Gathered", "Heard", "Hit",
    "Import", "Imported", "Item", "LastSnapshot", "Leads", "Link", "Linked", "Listing", "Loop", "Meaning", "Mended",
    "Mention", "Name", "Named", "Neighbour", "Newer", "Noted", "Original", "Paged", "Part", "Pattern", "Period",
    "Picture", "Prompt", "Proposal", "Pulled", "Quote", "Remark", "Remembered", "Reminder", "Reminders", "Repaired",
    "Replay", "Report", "Restored", "Review", "Reweighted", "Rows", "Setting", "Status", "Stops", "Stored", "Subject",
    "Survey", "Telling", "Tie", "Timeline", "Trace", "Turn", "Undone", "Verdict", "When", "Word", "Written",
]  # fmt: skip
