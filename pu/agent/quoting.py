"""Stored text as an agent is given it: quoted data, inside a frame that the text cannot end."""

import json
from collections.abc import Iterable

from pu.text.memory_frame import CLOSE, OPEN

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
