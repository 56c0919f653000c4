"""The person's own words and synonyms. They are applied to each question, so a new one needs no new index."""

from collections.abc import Sequence
from typing import NamedTuple

from pu.facts.claims.request import required
from pu.facts.state import FactState
from pu.model.errors import NotFoundError, PuError, quoted
from pu.model.messages import Message
from pu.model.names import name_key
from pu.store.draft import Draft
from pu.store.index import keys
from pu.text.tokenizer import terms


class Entry(NamedTuple):
    id: str
    words: list[str]  # They all mean the same. One alone is a word that is always searched whole.


def entries(state: FactState) -> list[Entry]:
    """The entries in force. An agent gets none that names a private entity, as its other words would be nicknames."""
    records = state.active(state.view.records(keys.LEXICON))
    found = [Entry(record.body["id"], record.body["words"]) for record in records]
    return [entry for entry in found if not any(map(state.is_secret, entry.words))]


def add(draft: Draft, words: Sequence[str]) -> Entry:
    """Record that these words mean the same. If an entry has them all already, it is returned instead."""
    checked = [required(word, "word") for word in words or [""]]  # No words are refused as a blank one is.
    distinct = {name_key(word): word for word in checked}
    for word in distinct.values():
        if not terms(word):
            cause = f"{quoted(word)} has no letters or digits to search for."
            raise PuError("bad-word", cause, "Leave it out.", word=word)
    for entry in entries(FactState(draft.view)):
        if set(distinct) <= set(map(name_key, entry.words)):
            return entry
    body = draft.add("lexicon", words=list(distinct.values()))
    return Entry(body["id"], body["words"])


def remove(draft: Draft, word: str) -> list[Entry]:
    """Revert every entry that holds `word`."""
    found = [entry for entry in entries(FactState(draft.view)) if name_key(word) in map(name_key, entry.words)]
    if not found:
        hint = Message("recall.not-in-lexicon")
        raise NotFoundError("not-found", f"{quoted(word)} is not in your lexicon.", hint, word=word)
    for entry in found:
        draft.add("decision", target=entry.id, action="revert", by="owner")
    return found
