"""Which account is the owner's, in a chat whose speakers have an id and may have several names."""

from __future__ import annotations

from pu.importers.formats.shared.owner import list_speakers, owner_names, speaker_key
from pu.importers.reader_types import Notice, ReadOptions
from pu.model.errors import UsageError, quoted
from pu.model.messages import Message


def owner_account(name: str, options: ReadOptions, accounts: dict[str, list[str]]) -> tuple[str | None, list[Notice]]:
    """The id of the account that `options.me` is the id or a name of. If there is none, a notice that says so.

    `accounts` has the names of each speaker of the file `name`, the usual one first. Namesakes are refused.
    """
    me = speaker_key(options.me or "")
    by_id = [account for account in accounts if speaker_key(account) == me]
    matching = by_id or [account for account, names in accounts.items() if me in map(speaker_key, names)]
    if not me or not matching:
        usual_names = (names[0] if names else account for account, names in accounts.items())
        return None, owner_names(name, options, usual_names)[1]
    if len(matching) > 1:
        cause = f"{len(matching)} people in {name} are called {quoted(options.me)}."
        hint = Message("importers.choose-a-speaker", speakers=list_speakers(matching))
        raise UsageError("unknown-speaker", cause, hint, path=name, name=options.me)
    if options.owner_search:
        options.owner_search.found = True
    return matching[0], []
