"""Quoting stored text for an agent, so that it reads as data and cannot close the <pu-memory> frame around it."""

import json
from collections.abc import Iterable

from pu.text.memory_frame import CLOSE, OPEN

# The code points that can end a line or begin a tag, or that a model reads but a person does not see.
_UNSAFE = (
    *range(0x20),  # Control characters, including line breaks.
    ord("<"),
    *range(0x7F, 0xA0),  # More control characters.
    *range(0x2028, 0x202F),  # Line and paragraph separators, and overrides of text direction.
    *range(0x2066, 0x206A),  # Isolates of text direction.
    *range(0xE0000, 0xE0080),  # Invisible tag characters.
)
# JSON's escape for each. One beyond four hex digits is written as a surrogate pair.
_ESCAPES = {code: f"\\u{code:04x}" if code < 0xFFFF else json.dumps(chr(code))[1:-1] for code in _UNSAFE}


def quote(text: str) -> str:
    """One piece of stored text as a JSON string on one line, with no tag in it. `json.loads` gives it back exactly."""
    return json.dumps(text, ensure_ascii=False).translate(_ESCAPES)


def framed(lines: Iterable[str]) -> str:
    """The lines between <pu-memory> and </pu-memory>, escaped so that none holds a line break or a tag."""
    return "\n".join([OPEN, *(line.translate(_ESCAPES) for line in lines), CLOSE])
