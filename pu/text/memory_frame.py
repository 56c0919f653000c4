"""The tags around what pu recalls for an agent. They let capture and import leave that text out when it comes back."""

OPEN, CLOSE = "<pu-memory>", "</pu-memory>"
_ESCAPED_OPEN, _ESCAPED_CLOSE = "&lt;pu-memory&gt;", "&lt;/pu-memory&gt;"
# Gemini CLI escapes the tags of a hook's answer, and wraps it in an element of its own.
_SPELLINGS = (
    (OPEN, CLOSE),
    (f"<hook_context>{_ESCAPED_OPEN}", f"{_ESCAPED_CLOSE}</hook_context>"),
    (_ESCAPED_OPEN, _ESCAPED_CLOSE),
)


def without_recalled(text: str) -> str:
    """`text` less each whole frame. A tag that is only mentioned, or is never closed, is somebody's words and stays."""
    if "pu-memory" in text:
        for opening, closing in _SPELLINGS:
            text = _without_frames(text, opening, closing)
    return text


def _without_frames(text: str, opening: str, closing: str) -> str:
    kept, place = [], 0
    while (end := text.find("\n" + closing, place)) >= 0:
        start = max(text.rfind(opening + ending, place, end + 1) for ending in ("\n", "\r\n"))
        end += 1 + len(closing)
        kept.append(text[place : end if start < 0 else start])
        place = end
    return "".join(kept) + text[place:]
