"""Which clients are on this computer, and what each has of pu."""

from __future__ import annotations

from datetime import datetime, timezone
from typing import NamedTuple

from pu.agent.client_profiles import SKILL, Profile
from pu.agent.hook import state
from pu.agent.setup import clients
from pu.agent.setup.install import holds_entry
from pu.model.errors import PuError
from pu.model.time import When, local


class Connection(NamedTuple):
    client: str
    connected: bool  # It has the server or the hook.
    parts: list[str]  # Which of "server", "hook" and "skill" it has.
    missing: list[str]  # Those that set-up would add.
    hook_last_ran: When | None
    problem: str | None  # Why one of its files cannot be read.


def _connection(client: Profile) -> Connection:
    wanted = {
        "server": clients.server_entry(client, clients.ANY_ARCHIVE),
        "hook": clients.hooks_entry(client, clients.ANY_ARCHIVE),
        "skill": clients.skill_entry(client, clients.ANY_ARCHIVE),
    }
    parts, problem = [], None
    for part, files in wanted.items():
        try:
            if holds_entry(files):
                parts.append(part)
        except PuError as error:
            problem = str(error)
    seconds = state.last_run(client.name)
    ran = None if seconds is None else When(local(datetime.fromtimestamp(int(seconds), timezone.utc)))
    return Connection(
        client.name,
        connected="server" in parts or "hook" in parts,
        parts=parts,
        missing=[part for part, files in wanted.items() if files and part not in parts],
        hook_last_ran=ran,
        problem=problem,
    )


def connections() -> list[Connection]:
    """Each client that is found. A file that cannot be read is reported, and does not hide the others."""
    return [
        _connection(client) for client in clients.CLIENTS.values() if client is not SKILL and clients.is_found(client)
    ]
