"""What QQ writes into a chat in place of words, which both of its readers skip."""

from __future__ import annotations

import re

from pu.importers import formats
from pu.importers.reader_types import Skipped
from pu.model.package_data import read_phrase_lists

# By its heading in qq.txt, a pattern for any entry of the list.
PATTERNS = {name: f"(?:{'|'.join(lines)})" for name, lines in read_phrase_lists(formats.__name__, "qq.txt").items()}

_SYSTEM_ACCOUNT = re.compile(PATTERNS["system accounts"])
_SYSTEM_NAME = re.compile(PATTERNS["system names"])
_NOTICE = re.compile(PATTERNS["notices"])
_ONLY_MEDIA = re.compile(rf"(?:\[{PATTERNS['media']}(?:: ?[^][\n]*)?\]\s*)+")  # [图片], or [图片: a.png]


def reason_to_skip(text: str, name: str, account: str | None) -> Skipped | None:
    """Why a message has no words of a person's, if it has none."""
    is_from_system = _SYSTEM_ACCOUNT.fullmatch(account) if account else _SYSTEM_NAME.fullmatch(name)
    if is_from_system or _NOTICE.fullmatch(text):
        return Skipped("notice")
    return Skipped("media") if _ONLY_MEDIA.fullmatch(text) else None
