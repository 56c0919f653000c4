"""Stored text as an agent is given it: quoted data, inside a frame that the text cannot end."""

import json
from collections.abc import Iterable

OPEN, CLOSE = "<pu-memory>", "</pu-memory>"

# What can end a line or begin a tag, and what a model reads but a person who checks the text does not see.
_UNSAFE = (
    *range(0x20), ord("<"), *range(0x7F, 0xA0), *range(0x2028, 0x202F), *range(0x2066, 0x206A), *range(0xE0000, 0xE0080)
)  # fmt: skip
_ESCAPES = {code: f"\\u{code:04x}" if code < 0xFFFF else json.dumps(chr(code))[1:-1] for code in _UNSAFE}


def quote(text: str) -> str:
    """One piece of stored text as a JSON string on one line, with no tag in it. `json.loads` gives it back exactly."""
    return json.dumps(text, ensure_ascii=False).translate(_ESCAPES)


def framed(lines: Iterable[str]) -> str:
    """These lines between the frame's two. Whatever they hold, each stays one line and none holds a tag."""
    return "\n".join([OPEN, *(line.translate(_ESCAPES) for line in lines), CLOSE])


def without_recalled(text: str) -> str:
    """`text` less each whole frame. A tag that is only mentioned, or is never closed, is somebody's words and stays."""
    kept, place = [], 0
    while (end := text.find("\n" + CLOSE, place)) >= 0:
        start = max(text.rfind(OPEN + ending, place, end + 1) for ending in ("\n", "\r\n"))
        end += 1 + len(CLOSE)
        kept.append(text[place : end if start < 0 else start])
        place = end
    return "".join(kept) + text[place:]
