"""The person's own words and synonyms. They are applied to each question, so a new one needs no new index."""

from collections.abc import Sequence
from typing import NamedTuple

from pu.facts.claims.request import required
from pu.facts.state import FactState
from pu.model.errors import NotFoundError, PuError, quoted
from pu.model.names import name_key
from pu.store.draft import Draft
from pu.text.tokenizer import terms


class Entry(NamedTuple):
    id: str
    words: list[str]  # They all mean the same. One alone is a word that is always searched whole.


def entries(state: FactState) -> list[Entry]:
    """An agent gets none that names a private entity: its other words would be that entity's nicknames."""
    found = (Entry(r.body["id"], r.body["words"]) for r in state.active(state.view.records("type:lexicon")))
    return [entry for entry in found if not any(map(state.is_secret, entry.words))]


def add(draft: Draft, words: Sequence[str]) -> Entry:
    distinct = {name_key(word): word for word in (required(word, "word") for word in words or [""])}
    for word in distinct.values():
        if not terms(word):
            raise PuError("bad-word", f"{quoted(word)} has no letters or digits to search for.", "Leave it out.")
    for entry in entries(FactState(draft.view)):
        if set(distinct) <= set(map(name_key, entry.words)):
            return entry
    body = draft.add("lexicon", words=list(distinct.values()))
    return Entry(body["id"], body["words"])


def remove(draft: Draft, word: str) -> list[Entry]:
    """Revert every entry that holds `word`."""
    found = [entry for entry in entries(FactState(draft.view)) if name_key(word) in map(name_key, entry.words)]
    if not found:
        raise NotFoundError("not-found", f"{quoted(word)} is not in your lexicon.", "`pu lexicon list` shows it.")
    for entry in found:
        draft.add("decision", target=entry.id, action="revert", by="owner")
    return found
