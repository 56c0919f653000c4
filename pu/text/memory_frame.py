"""The tags around what pu recalls for an agent. They let capture and import leave that text out when it comes back."""

OPEN, CLOSE = "<pu-memory>", "</pu-memory>"


def without_recalled(text: str) -> str:
    """`text` less each whole frame. A tag that is only mentioned, or is never closed, is somebody's words and stays."""
    kept, place = [], 0
    while (end := text.find("\n" + CLOSE, place)) >= 0:
        start = max(text.rfind(OPEN + ending, place, end + 1) for ending in ("\n", "\r\n"))
        end += 1 + len(CLOSE)
        kept.append(text[place : end if start < 0 else start])
        place = end
    return "".join(kept) + text[place:]
