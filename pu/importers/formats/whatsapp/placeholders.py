"""What WhatsApp writes into a chat in place of words, or beside them. One in an unlisted language stays as text."""

from __future__ import annotations

import re

from pu.importers.formats.whatsapp.headers import DIRECTION_MARKS
from pu.importers.reader_types import Skipped
from pu.model.package_data import read_phrase_lists

NOTICE = Skipped("notice")
IOS_MARK = "\u200e"  # On iOS, a left-to-right mark opens whatever the app wrote.

_LISTS = read_phrase_lists(__package__, "placeholders.txt")


def _any_of(heading: str) -> str:
    return f"(?:{'|'.join(_LISTS[heading])})"


_FILE = r"[^\n<>]{1,255}\.\w{2,5}"
_MEDIA_FORMS = (
    rf"<(?=[^<>=/]{{0,50}}{_any_of('media words')})[^<>=/]{{2,60}}>",  # <Media omitted>
    rf"{_any_of('media kinds')} omitted",
    "null",
    r"<[^<>:：]{2,20}[:：] ?[0-9]{8}-[^<>]{1,255}>",  # <Anhang: 00000012-PHOTO.jpg>
    rf"<attached: {_FILE}>",
    rf"{_FILE} [(<（][^()<>]{{0,20}}{_any_of('attached words')}[^()<>]{{0,20}}[)>）]",  # a.pdf (file attached)
    r"[A-Z]{3}-[0-9]{8}-WA[0-9]{4,}\.\w* \([^()]{2,30}\)",  # IMG-20260304-WA0001.jpg (in any language)
    r"location: https://maps\.google\.com/\S+",
    "live location shared",
)
_MEDIA = re.compile("|".join(_MEDIA_FORMS), re.IGNORECASE)
# The remark must be several words, or in another script, so that a typed <edited> stays.
_EDITED = re.compile(
    rf"[ {DIRECTION_MARKS}]<(?=[^<>]{{0,40}}{_any_of('edited words')})(?:[^<>]+ [^<>]+|[^ -~]+)>$", re.IGNORECASE
)
_EDITED_CHARACTERS = 80  # The remark is looked for in so much of a message's end.
_IOS_ATTACHMENT = rf"<[^<>]{{2,300}}>|\w+(?: \w+){{0,2}} {_any_of('omitted words')}|\w{{1,6}}已(?:忽略|省略|略去)"
_SKIP_REASONS = dict.fromkeys(_LISTS["deleted"], "deleted") | dict.fromkeys(_LISTS["notices"], "notice")
_ENCRYPTION_NOTICES = tuple(_LISTS["encryption notices"])
_WITHOUT_MARKS = str.maketrans("", "", DIRECTION_MARKS)


def own_words(body: str, *, from_ios: bool) -> str | Skipped:
    """What the person typed in a message's `body`, or why there is nothing."""
    body = body.strip()
    if edited := _EDITED.search(body, max(0, len(body) - _EDITED_CHARACTERS)):
        body = body[: edited.start()].rstrip()
    first_line, _, caption = body.partition("\n")
    first_line = first_line.translate(_WITHOUT_MARKS).strip()
    if _MEDIA.fullmatch(first_line) and not (first_line.lower() == "null" and caption):
        # Android repeats a document's name where its caption would be.
        file_name = first_line.rpartition(" (")[0]
        return Skipped("media") if caption.strip() in ("", file_name) else caption
    if not caption:
        if reason := _SKIP_REASONS.get(first_line.lower().rstrip(".。")):
            return Skipped(reason)
        if first_line.startswith(_ENCRYPTION_NOTICES):
            return NOTICE
    if from_ios and IOS_MARK in body:
        return _without_marked_text(body, first_line, caption)
    return body


def _without_marked_text(body: str, first_line: str, caption: str) -> str | Skipped:
    """The person's words in a message from iOS that has some text by the app, in any language."""
    words, _, marked_end = body.rpartition(IOS_MARK)
    if _is_attachment(marked_end):
        words = words.strip().strip(IOS_MARK)
        is_file_name = re.fullmatch(rf"{_FILE}(?: • .*)?", words)  # Such as "a.pdf • 2 pages".
        return Skipped("media") if not words or is_file_name else words
    is_poll = re.match(f"{IOS_MARK}[^\n{IOS_MARK}]{{2,20}}:\n", body) and body.count(f"\n{IOS_MARK}") > 1
    if is_poll:
        return body.replace(IOS_MARK, "")
    # A mention or a link that the person typed may be marked too.
    if body.startswith(IOS_MARK) and not first_line.startswith(("@", "http")):
        return caption if _is_attachment(first_line) and caption.strip() else NOTICE
    return body


def _is_attachment(text: str) -> bool:
    return bool(re.fullmatch(_IOS_ATTACHMENT, text.strip()))
