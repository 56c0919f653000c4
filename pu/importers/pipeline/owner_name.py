"""The name by which the owner speaks in an import. It becomes one of theirs, so that a claim about it is about them."""

from collections.abc import Iterable

from pu.facts.state import FactState
from pu.importers.formats.shared.owner import list_speakers, speaker_key
from pu.importers.pipeline.account import Account, names_of
from pu.importers.pipeline.prepare import ALREADY_IMPORTED, ImportedFile, Row, skip_reasons
from pu.importers.reader_types import ReadOptions
from pu.model.errors import quoted
from pu.model.messages import Message
from pu.model.vocabulary import ME
from pu.store.draft import Draft, new_body
from pu.store.index import keys


def notices(account: Account, files: list[ImportedFile], options: ReadOptions) -> list[str]:
    """What to say if the owner's name is missing, or was given and had no effect. Every file must have been read."""
    speakers = account.speakers()
    others = list_speakers(names_of(speakers, "other"))
    if not options.me:
        unclear = sorted({file for file, _ in account.wrongly_presumed()})
        path = files[unclear[0]].source.name if len(unclear) == 1 else "This import"
        return [Message("importers.owner-not-named", path=path, speakers=others)] if unclear else []
    me = quoted(options.me)
    own_names = map(speaker_key, names_of(speakers, "user"))
    if speaker_key(options.me) in own_names or (options.owner_search and options.owner_search.found):
        repeats = skip_reasons(files)[ALREADY_IMPORTED]
        return [Message("importers.owner-name-too-late")] if repeats == sum(file.messages for file in files) else []
    if others and not any(speaker.role == "user" for speaker in speakers):
        path = files[0].source.name if len(files) == 1 else "this import"
        return [Message("importers.owner-not-among-speakers", path=path, me=me, speakers=others)]
    return [Message("importers.owner-name-not-used", me=me)]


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
