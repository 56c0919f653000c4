"""What was probably meant by a command, a flag or a choice that does not exist."""

from collections.abc import Collection, Sequence
from difflib import get_close_matches

from pu.cli.commands import COMMANDS, subcommands
from pu.model.errors import UsageError, quoted

# Other tools' words for the same job. They are not aliases: a guess must never write or erase.
_OTHER_WORDS = {
    "ask": "search find query recall lookup",
    "log --grep": "grep",
    "capture": "add new save write store keep jot",
    "capture|set": "remember",
    "set": "edit update change correct fix",
    "show|replay": "get view cat read",
    "log|entity list": "list ls",
    "replay": "facts",
    "snapshot": "backup",
    "forget|revert": "delete remove rm del erase purge",
    "revert": "undo rollback",
    "pull": "sync push fetch clone",
    "import": "load ingest",
    "export": "dump",
    "validate": "verify fsck doctor",
    "validate --repair": "repair",
    "status": "info stats",
    "confirm": "approve accept",
    "followup add": "remind todo reminder",
    "dashboard": "ui web gui open",
    "mcp|dashboard": "serve server",
    "setup": "config configure install settings",
    "entity list": "entities people contacts",
    "entity show|replay": "entity/get entity/view",
    "entity add": "entity/create entity/new",
    "forget": "entity/delete entity/remove entity/rm",
    "followup close": "followup/done followup/delete followup/remove followup/rm",
    "lexicon remove": "lexicon/delete lexicon/rm",
    "setup claude-code|setup claude-desktop": "setup/claude",
    "setup skill": "setup/pi",
}
_MEANT = {word.replace("/", " "): meant.split("|") for meant, words in _OTHER_WORDS.items() for word in words.split()}
_TAKING_TEXT = ("capture", "ask", "set", "assert", "note", "flag", "gate", "gather", "trace", "followup add")
_OTHER_FLAGS = {
    "--limit": ("-n",),
    "--count": ("-n",),
    "--all": ("-n 0",),
    "--from": ("--since",),
    "--after": ("--since",),
    "--before": ("--until",),
    "--to": ("--until",),
    "--date": ("--at", "--on", "--due", "--since"),
    "--at": ("--on", "--since"),
    "--on": ("--at", "--since"),
    "--output": ("--to", "--export"),
    "--out": ("--to", "--export"),
    "-o": ("--to", "--export"),
    "--yes": ("--apply", "--force"),
    "-y": ("--apply", "--force"),
    "--force": ("--apply", "--yes"),
    "-f": ("--file", "--force", "--apply"),
}


def _question(meant: Sequence[str], prefix: str = "") -> str:
    return f"Did you mean {' or '.join(f'`{prefix}{one}`' for one in meant)}?"


def _nearest(typed: str, known: Collection[str], cutoff: float = 0.7) -> list[str]:
    typed = typed[:80].lower()
    begun = [word for word in known if len(typed) > 2 and word.startswith(typed)]
    return begun[:3] or get_close_matches(typed, known, 1, cutoff)


def no_command(typed: str, rest: Sequence[str]) -> UsageError:
    firsts = list(dict.fromkeys(name.split()[0] for name in COMMANDS))
    if typed.startswith("-"):
        if close := _nearest(typed.partition("=")[0], ("--home", "--json", "--help", "--version"), 0.8):
            hint = _question(close) if typed != "--jsonl" else "Put it after the command."
        else:
            hint = "Put it after the command." if set(rest) & set(firsts) else "See `pu --help`."
        return UsageError("usage", f"Only --home and --json go before a command, not {quoted(typed)}.", hint)
    word = typed.lower()
    within = [name for name in COMMANDS if word in (name, name.split()[-1])]
    if word == "init":
        hint = "None is needed: the first `pu capture` makes the archive. `pu setup home DIR` chooses where."
    elif meant := _MEANT.get(word) or within or _nearest(word, firsts):
        hint = _question(meant, "pu ")
    elif close := get_close_matches(word[:80], _MEANT, 1, 0.8):
        hint = _question(_MEANT[close[0]], "pu ")
    elif " " in typed or not typed.isascii():
        hint = "To keep words, put `capture` before them; to look for them, `ask`."
    else:
        hint = "See `pu --help`."
    return UsageError("usage", f"There is no command {quoted(typed)}.", hint)


def no_subcommand(family: str, typed: str | None) -> UsageError:
    known = subcommands(family)
    if typed is None:
        return UsageError("usage", f"`pu {family}` needs one of: {', '.join(known)}.", f"See `pu {family} --help`.")
    meant = _MEANT.get(f"{family} {typed.lower()}") or [f"{family} {sub}" for sub in _nearest(typed, known)]
    hint = _question(meant, "pu ") if meant else f"It has: {', '.join(known)}."
    if family == "entity" and not meant:
        hint += " `pu entity show NAME` shows one."
    return UsageError("usage", f"`pu {family}` has no command {quoted(typed)}.", hint)


def unplaced(prog: str, words: Sequence[str], flags: Collection[str]) -> UsageError:
    """For the words that a command's parser had no place for."""
    flag = next((word.partition("=")[0] for word in words if word.startswith("-") and word.strip("-")), None)
    if flag is None:
        hint = f"Put quotes around a name that has spaces, or see `{prog} --help`."
        hint = _question([f"--{words[0]}"]) if f"--{words[0]}" in flags else hint
        return UsageError("usage", f"`{prog}` has no place for {quoted(' '.join(words))}.", hint)
    others = [other for other in _OTHER_FLAGS.get(flag, ()) if other.split()[0] in flags]
    close = others[:1] or [f"--{name}" for name in _nearest(flag.lstrip("-"), [f[2:] for f in flags if f[2:]], 0.75)]
    hint = _question(close) if close else f"See `{prog} --help`."
    if not close and prog.removeprefix("pu ") in _TAKING_TEXT:
        hint += " Text that starts with a dash goes after `--`."
    return UsageError("usage", f"`{prog}` has no flag {quoted(flag)}.", hint)


def no_choice(name: str, typed: str, choices: Collection[str]) -> UsageError:
    close = _nearest(typed, choices)
    hint = f"{_question(close) if close else ''} It takes: {', '.join(choices)}.".lstrip()
    return UsageError("usage", f"{quoted(typed)} is no choice for {name}.", hint)
