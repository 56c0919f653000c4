"""Text in which several people speak, in a layout that no reader knows.

As a journal or a note it would all become the owner's words, so it is refused. unknown_chats.txt has the layouts.
"""

import re
from functools import cache

from pu.importers.formats.shared.owner import list_speakers
from pu.importers.reader_types import Probe
from pu.model.errors import PuError
from pu.model.messages import Message
from pu.model.package_data import read_word_lists

_LISTS = read_word_lists(__package__, "unknown_chats.txt")
_LABELS = frozenset(_LISTS["labels"])
_LINES = 80  # So many of a file's lines are looked at, apart from blank ones.
_LINE_CHARACTERS = 120
_MIN_SHARE_OF_LINES = 0.2  # So many of the lines open a turn, at least.
_MIN_SHARE_OF_TIMES = 0.6  # And so many of the lines that start with a date or a time.
_RECURRING_TURNS = 1.5  # Turns for each speaker, and for each day.
_STARTS_WITH_TIME = re.compile(r"\[?\d{1,4}[-/.:年] ?\d")


def unknown_chat_error(path: str, probe: Probe, *, only_distinctive: bool = False) -> PuError | None:
    """The error for the file at `path`, if it is such a chat."""
    lines = [line.strip()[:_LINE_CHARACTERS] for line in probe.head.split("\n", 2 * _LINES)[: 2 * _LINES]]
    lines = list(filter(None, lines))[:_LINES]
    speakers = _speakers(lines, "distinctive layouts", turns_each=1)
    if not speakers and not only_distinctive:
        speakers = _speakers(lines, "ambiguous layouts", turns_each=_RECURRING_TURNS)
    if not speakers:
        return None
    cause = f"{path} looks like a chat between {list_speakers(speakers)}, in no format that pu recognises."
    return PuError("unknown-format", cause, Message("importers.unknown-chat"), path=path, speakers=speakers)


def _speakers(lines: list[str], heading: str, turns_each: float) -> list[str]:
    """The speakers in the first layout under `heading` that fits these lines; none if none does."""
    timed = [line for line in lines if ":" in line or "：" in line]
    fewest_turns = max(2, _MIN_SHARE_OF_LINES * len(lines))
    if len(timed) < fewest_turns:
        return []
    fewest_turns = max(fewest_turns, _MIN_SHARE_OF_TIMES * sum(1 for line in timed if _STARTS_WITH_TIME.match(line)))
    for layout in _layouts(heading):
        turns = [found for found in map(layout.match, timed) if found and found["name"].casefold() not in _LABELS]
        names = list(dict.fromkeys(turn["name"] for turn in turns))
        days = {turn.groupdict().get("day") for turn in turns}
        if len(names) > 1 and len(turns) >= max(fewest_turns, turns_each * len(names), turns_each * len(days)):
            return names
    return []


@cache
def _layouts(heading: str) -> list[re.Pattern[str]]:
    def expand(pattern: str) -> str:
        return re.sub(r"\{([a-z]+)\}", lambda part: f"(?:{expand('|'.join(_LISTS[part[1]]))})", pattern)

    return [re.compile(expand(pattern)) for pattern in _LISTS[heading]]
