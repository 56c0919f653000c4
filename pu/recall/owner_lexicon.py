"""The person's own synonyms, kinds and cues. They apply to each question, so a new one needs no new index."""

from collections.abc import Sequence
from typing import NamedTuple

from pu.facts.arguments import required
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
    members: Sequence[str] = ()  # Kinds or examples of what they name.
    cues: Sequence[str] = ()  # Words that tell of it without naming it.

    def every_word(self) -> list[str]:
        return [*self.words, *self.members, *self.cues]


def entries(state: FactState) -> list[Entry]:
    """The entries in force. An agent gets none that names a private entity, as its other words would be nicknames."""
    bodies = [record.body for record in state.active(state.view.records(keys.LEXICON))]
    found = [Entry(body["id"], body["words"], body.get("members", []), body.get("cues", [])) for body in bodies]
    return [entry for entry in found if not any(map(state.is_secret, entry.every_word()))]


def add(draft: Draft, words: Sequence[str], members: Sequence[str] = (), cues: Sequence[str] = ()) -> Entry:
    """Record that these words mean the same, with any members and cues. If an entry says so, it is returned."""
    words = _checked(words or [""])  # No words are refused as a blank one is.
    members, cues = _checked(members), _checked(cues)
    for entry in entries(FactState(draft.view)):
        if _has_all(entry.words, words) and _has_all(entry.members, members) and _has_all(entry.cues, cues):
            return entry
    body = draft.add("lexicon", words=words, members=members or None, cues=cues or None)
    return Entry(body["id"], words, members, cues)


def _checked(words: Sequence[str]) -> list[str]:
    """Each word once, trimmed. A string is one word."""
    trimmed = [required(word, "word") for word in ([words] if isinstance(words, str) else words)]
    for word in trimmed:
        if not terms(word):
            cause = f"{quoted(word)} has no letters or digits to search for."
            raise PuError("bad-word", cause, "Leave it out.", word=word)
    return list({name_key(word): word for word in trimmed}.values())


def _has_all(held: Sequence[str], wanted: Sequence[str]) -> bool:
    return set(map(name_key, held)).issuperset(map(name_key, wanted))


def remove(draft: Draft, word: str) -> list[Entry]:
    """Revert every entry that holds `word`."""
    found = [entry for entry in entries(FactState(draft.view)) if _has_all(entry.every_word(), [word])]
    if not found:
        hint = Message("recall.not-in-lexicon")
        raise NotFoundError("not-found", f"{quoted(word)} is not in your lexicon.", hint, word=word)
    for entry in found:
        draft.add("decision", target=entry.id, action="revert", by="owner")
    return found
