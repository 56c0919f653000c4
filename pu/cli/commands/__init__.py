"""Every command: where its code is, what it is for, and an example."""

from typing import NamedTuple


class Command(NamedTuple):
    module: str  # In pu.cli. It has a function named as the command, and `<that name>_arguments`.
    group: str
    summary: str
    example: str


GROUPS = ("Everyday", "Exploring", "Facts", "Deciding", "Agents", "Upkeep", "Starting")
EVERYDAY, RECALL, FACTS, GATE, AGENTS, UPKEEP, START = GROUPS

COMMANDS = {
    "capture": Command("capture", EVERYDAY, "Keep words or files, byte for byte", 'capture "I live in Berlin now"'),
    "ask": Command("ask", EVERYDAY, "Find what was said", 'ask "where do I live"'),
    "log": Command("capture", EVERYDAY, "List captures, oldest first", "log --since 2026-03 --grep Berlin"),
    "show": Command("capture", EVERYDAY, "Show one record whole", "show 3f9a1c07 --raw"),
    "import": Command(
        "import_export", EVERYDAY, "Bring in chats, journals, notes or contacts", "import chatgpt-export.zip"
    ),
    "set": Command("claims", EVERYDAY, "Remember a fact: a field has a value", "set Mei employer Acme --since 2024-03"),
    "replay": Command("replay", EVERYDAY, "Show what holds, now or at any moment", "replay Mei --on 2023"),
    "pending": Command("proposals", EVERYDAY, "Go through the proposed changes", "pending"),
    "dashboard": Command("dashboard", RECALL, "Audit the archive in a browser", "dashboard --export me.html"),
    "survey": Command("explore", RECALL, "Map the whole archive", "survey --budget 4000"),
    "gather": Command("explore", RECALL, "Search a broad question along several lines", 'gather "how was 2025"'),
    "trace": Command("explore", RECALL, "Browse from a name, a date or an id", 'trace "March 2024"'),
    "lexicon list": Command("explore", RECALL, "List your own words and synonyms", "lexicon list"),
    "lexicon add": Command("explore", RECALL, "Say that words mean the same", "lexicon add Sekiro 只狼"),
    "lexicon remove": Command("explore", RECALL, "Take a word's entries back", "lexicon remove Sekiro"),
    "lexicon learned": Command("explore", RECALL, "List the names and words that recur", "lexicon learned"),
    "feedback": Command(
        "explore", RECALL, "Raise or lower a record in recall", 'feedback 3f9a1c07 helpful --quote "that is it"'
    ),
    "assert": Command("claims", FACTS, "Record a statement or an event", 'assert me "met Mei" --about Mei --on 2019'),
    "note": Command("claims", FACTS, "Remark on an entity or a claim", 'note Mei "prefers mornings"'),
    "flag": Command("claims", FACTS, "Doubt a field or a claim", 'flag Mei "may have moved" --field city'),
    "history": Command("replay", FACTS, "List every claim about an entity", "history Mei employer"),
    "timeline": Command("replay", FACTS, "List events in the order they happened", "timeline me --since 2019"),
    "entity add": Command("entity", FACTS, "Make an entity", "entity add Mei --type person --alias 小梅"),
    "entity show": Command("entity", FACTS, "Show an entity's page", "entity show Mei"),
    "entity list": Command("entity", FACTS, "List entities", "entity list --where employer=Acme"),
    "entity alias": Command("entity", FACTS, "Give an entity more names", "entity alias Mei 小梅"),
    "entity rename": Command("entity", FACTS, "Change an entity's name", 'entity rename Mei "Mei Lin"'),
    "entity type": Command("entity", FACTS, "Change an entity's type", "entity type Acme organization"),
    "entity link": Command("entity", FACTS, "Link two entities", 'entity link Mei Berlin --as "lives in"'),
    "entity merge": Command("entity", FACTS, "Make the first entity part of the second", "entity merge May Mei"),
    "field alias": Command("entity", FACTS, "Make two field names one field", "field alias car vehicle"),
    "card": Command("entity", FACTS, "Show what two entities share", "card me Mei"),
    "followup add": Command("followup", FACTS, "Open a loop", 'followup add "call Mei" --due "in 3 days"'),
    "followup due": Command("followup", FACTS, "List what is due within three days", "followup due --quiet"),
    "followup list": Command("followup", FACTS, "List the open follow-ups", "followup list --all"),
    "followup snooze": Command("followup", FACTS, "Put one off", 'followup snooze 3f9a1c07 "next week"'),
    "followup close": Command("followup", FACTS, "Mark one as done", "followup close 3f9a1c07"),
    "sql": Command("sql", FACTS, "Query the archive with read-only SQL", 'sql "SELECT * FROM fields" --csv'),
    "confirm": Command("proposals", GATE, "Apply proposals", "confirm 3f9a1c07"),
    "reject": Command("proposals", GATE, "Turn proposals down", 'reject 3f9a1c07 --reason "only a plan"'),
    "revert": Command("proposals", GATE, "Take back a claim, name, link or merge, or a revert", "revert 3f9a1c07"),
    "resolve": Command("proposals", GATE, "Settle a flag", 'resolve 3f9a1c07 --reason "asked her"'),
    "policy": Command("proposals", GATE, "Let a source layer change fields unasked", "policy L2_FORM allow"),
    "check": Command("followup", AGENTS, "List a session's open captures; exit 1 if any", "check --session s1"),
    "close": Command("followup", AGENTS, "Say why a capture yields nothing", 'close 3f9a1c07 --reason "nothing new"'),
    "setup claude-code": Command("setup", START, "Add the server, hooks and skill to Claude Code", "setup claude-code"),
    "setup codex": Command("setup", START, "Add the server and hooks to Codex", "setup codex --dry-run"),
    "setup claude-desktop": Command("setup", START, "Add the server to Claude Desktop", "setup claude-desktop"),
    "setup cursor": Command("setup", START, "Add the server to Cursor", "setup cursor --remove"),
    "setup skill": Command("setup", START, "Put the skill where Pi and other clients look", "setup skill"),
    "setup exclude": Command("setup", START, "Capture and recall nothing in a folder", "setup exclude ~/work"),
    "setup strict": Command("setup", START, "Send an agent back once if captures are open", "setup strict on"),
    "mcp": Command("mcp", AGENTS, "Serve the archive to an agent over MCP, on stdin and stdout", "mcp"),
    "hook": Command("hook", AGENTS, "Answer a client's hook event, given on stdin", "hook < event.json"),
    "gate": Command("gate", AGENTS, "Say whether automatic capture would keep a text", 'gate "I moved to Berlin"'),
    "status": Command("validate", UPKEEP, "Say where the archive is and what it holds", "status"),
    "validate": Command("validate", UPKEEP, "Prove that the archive is intact", "validate --strict"),
    "review": Command("review", UPKEEP, "List what looks wrong or has waited long", "review --quiet"),
    "reweight": Command("review", UPKEEP, "Let old, unconfirmed imports fade", "reweight --apply"),
    "forget": Command("review", UPKEEP, "Erase a record for good", "forget 3f9a1c07 --apply"),
    "snapshot": Command("snapshot", UPKEEP, "Write a verified zip of the archive", "snapshot --if-due --keep 8"),
    "restore": Command("snapshot", UPKEEP, "Put a snapshot back; a dry run by default", "restore snapshot.zip --apply"),
    "pull": Command(
        "import_export", UPKEEP, "Add what another computer's archive has", "pull ~/Sync/laptop.zip --quiet"
    ),
    "export": Command(
        "import_export", UPKEEP, "Write JSONL, CSV, Markdown or a calendar", "export notes --format markdown"
    ),
    "reindex": Command("validate", UPKEEP, "Build the index anew from the ledger", "reindex"),
    "setup home": Command("setup", START, "Choose the default folder for the archive", "setup home ~/memory"),
    "demo": Command("demo", START, "Take a short tour of an invented archive", "demo"),
    "completion": Command("completion", START, "Print a script that lets Tab complete commands", "completion bash"),
}


def subcommands(name: str) -> list[str]:
    return [full.split()[1] for full in COMMANDS if full.startswith(name + " ")]


def function_name(name: str) -> str:
    """`entity add` is run by `entity_add`. A name that Python has a use for gets an underscore."""
    return name.replace(" ", "_").replace("-", "_") + "_" * (name in ("import", "assert", "set"))
