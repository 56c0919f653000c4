"""Making the name by which the owner speaks in an import one of their own, so that a claim about it is about them."""

from collections.abc import Iterable

from pu.facts.state import FactState
from pu.importers.formats.shared.owner import speaker_key
from pu.importers.pipeline.prepare import Row
from pu.model.errors import quoted
from pu.model.messages import Message
from pu.model.vocabulary import ME
from pu.store.draft import Draft, new_body
from pu.store.index import keys


def spelling_in(rows: Iterable[Row], me: str) -> str | None:
    """The name that the owner gave, as these rows write it; None if the owner speaks in none of them under it."""
    speakers = dict.fromkeys(row.fields.get("speaker") for row in rows if row.fields["role"] == "user")
    return next((speaker for speaker in speakers if speaker and speaker_key(speaker) == speaker_key(me)), None)


def add(draft: Draft, name: str, batch: str) -> str | None:
    """Give the owner this name, unless an entity has it. Returns a notice if that entity is not the owner."""
    named = FactState(draft.view).find_entities(name)
    if not named:
        body = new_body("name", entity=ME, name=name)
        body["batch"] = batch
        draft.extend([body])
    elif all(entity.id != ME for entity in named):
        return Message("importers.owner-name-is-taken", name=quoted(name), short=draft.view.short(named[0].id))
    return None


def withdraw(draft: Draft, batch: str) -> None:
    """Revert the name that an import gave the owner, since it may be undone for naming the wrong speaker."""
    for record in FactState(draft.view).active(draft.view.records(keys.identity_of(ME))):
        if record.body["type"] == "name" and record.body.get("batch") == batch:
            draft.add("decision", target=record.body["id"], action="revert", by="owner", reason="its import was undone")
