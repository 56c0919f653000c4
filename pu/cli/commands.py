"""Every command: where its code is, what it is for, and an example."""

from typing import NamedTuple


class Command(NamedTuple):
    module: str  # In pu.cli. It has a function named as the command, and `<that name>_arguments`.
    group: str
    summary: str
    example: str


EVERYDAY, UPKEEP = "Everyday", "Upkeep"

COMMANDS = {
    "capture": Command("captures", EVERYDAY, "Keep words or files, byte for byte", 'capture "I moved to Berlin"'),
    "ask": Command("asking", EVERYDAY, "Find what was said", 'ask "where do I live"'),
    "log": Command("captures", EVERYDAY, "List captures, oldest first", "log --since 2026-03 --grep Berlin"),
    "show": Command("captures", EVERYDAY, "Show one record whole", "show 3f9a1c07 --raw"),
    "import": Command("exchange", EVERYDAY, "Bring in files of messages", "import messages.jsonl"),
    "status": Command("upkeep", UPKEEP, "Say where the archive is and what it holds", "status"),
    "validate": Command("upkeep", UPKEEP, "Prove that the archive is intact", "validate --strict"),
    "reindex": Command("upkeep", UPKEEP, "Build the index anew from the ledger", "reindex"),
    "setup home": Command("setup", UPKEEP, "Choose the default folder for the archive", "setup home ~/memory"),
}


def subcommands(name: str) -> list[str]:
    return [full.split()[1] for full in COMMANDS if full.startswith(name + " ")]


def function_name(name: str) -> str:
    """`entity add` is run by `entity_add`. A name that Python has a use for gets an underscore."""
    return name.replace(" ", "_").replace("-", "_") + "_" * (name in ("import", "assert", "set"))
