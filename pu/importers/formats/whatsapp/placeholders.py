"""What WhatsApp writes into a chat in place of words, or beside them. One in an unlisted language stays as text."""

from __future__ import annotations

import re

from pu.importers.formats.whatsapp.headers import MARKS
from pu.importers.message import Skipped

NOTICE = Skipped("notice")

_MEDIA_WORDS = (
    "m[eéií]di[aeě]|medya|omitted|omitid|omis|omess|weggela|ausgeschlossen|медиа|медіа|файл|πολυμέσ"
    "|媒体|媒體|影音|附件|忽略|省略|メディア|미디어|الوسائط|מדיה|मीडिया|สื่อ|phương tiện"
)
_EDITED_WORDS = (
    "edited|bearbeitet|edit[óa]|modifi|bewerkt|diedit|düzenlendi|edytowan|rediger|muokat|изменено|змінено"
    "|编辑|編輯|編集|수정|편집|تعديل|נערכה"
)
_ATTACHED_WORDS = "attached|angehängt|adjunto|anexado|joint|allegato|bijgevoegd|terlampir|ekli|файл|附件|添付|첨부|مرفق"
_KINDS = "image|video|audio|sticker|GIF|document|Contact card|video note"
_FILE = r"[^\n<>]{1,255}\.\w{2,5}"
_MEDIA = re.compile(
    rf"<(?=[^<>=/]{{0,50}}(?:{_MEDIA_WORDS}))[^<>=/]{{2,60}}>|(?:{_KINDS}) omitted|null"
    rf"|<[^<>:：]{{2,20}}[:：] ?(?:[0-9]{{8}}-)[^<>]{{1,255}}>|<attached: {_FILE}>"
    rf"|{_FILE} [(<（][^()<>]{{0,20}}(?:{_ATTACHED_WORDS})[^()<>]{{0,20}}[)>）]"
    r"|[A-Z]{3}-[0-9]{8}-WA[0-9]{4,}\.\w* \([^()]{2,30}\)"
    r"|(?:location: https://maps\.google\.com/\S+|live location shared)",
    re.IGNORECASE,
)
_EDITED = re.compile(rf"[ {MARKS}]<(?=[^<>]{{0,40}}(?:{_EDITED_WORDS}))(?:[^<>]+ [^<>]+|[^ -~]+)>$", re.IGNORECASE)
_DELETED = (
    "this message was deleted|you deleted this message|diese nachricht wurde gelöscht|du hast diese nachricht gelöscht"
    "|se eliminó este mensaje|eliminaste este mensaje|este mensaje fue eliminado|mensagem apagada"
    "|esta mensagem foi apagada|você apagou esta mensagem|ce message a été supprimé|vous avez supprimé ce message"
    "|questo messaggio è stato eliminato|hai eliminato questo messaggio|dit bericht is verwijderd"
    "|je hebt dit bericht verwijderd|pesan ini telah dihapus|pesan ini dihapus|anda menghapus pesan ini"
    "|bu mesaj silindi|bu mesajı sildiniz|данное сообщение удалено|вы удалили данное сообщение"
    "|这条消息已被删除|此消息已删除|你已删除这条消息|此訊息已刪除|تم حذف هذه الرسالة|הודעה זו נמחקה"
)
_NOTICES = (
    "missed voice call|missed video call|missed group voice call|missed group video call|waiting for this message"
    "|verpasster sprachanruf|verpasster videoanruf|llamada perdida|videollamada perdida|chamada de voz perdida"
    "|appel vocal manqué|appel vidéo manqué|chiamata vocale persa"
)
_PHRASES = dict.fromkeys(_DELETED.split("|"), "deleted") | dict.fromkeys(_NOTICES.split("|"), "notice")
_ENCRYPTED = ("Messages and calls are end-to-end encrypted.", "Messages to this group are now secured with end-to-end")
_UNMARKED = str.maketrans("", "", MARKS)


def spoken(body: str, marked: bool) -> str | Skipped:
    """The person's own words in a message's `body`.

    In a `marked` export, from iOS, a left-to-right mark opens whatever the app wrote, in any language.
    """
    body = body.strip()
    if edited := _EDITED.search(body, max(0, len(body) - 80)):
        body = body[: edited.start()].rstrip()
    first, _, caption = body.partition("\n")
    bare = first.translate(_UNMARKED).strip()
    if _MEDIA.fullmatch(bare) and not (bare.lower() == "null" and caption):
        # Android repeats a document's name where its caption would be.
        return caption if caption.strip() not in ("", bare.rpartition(" (")[0]) else Skipped("media")
    if not caption and (reason := _PHRASES.get(bare.lower().rstrip(".。"))):
        return Skipped(reason)
    if bare.startswith(_ENCRYPTED) and not caption:
        return NOTICE
    if not marked or "\u200e" not in body:
        return body
    words, _, tail = body.rpartition("\u200e")
    if _is_attachment(tail):
        words = words.strip().strip("\u200e")
        return Skipped("media") if not words or re.fullmatch(rf"{_FILE}(?: • .*)?", words) else words
    if re.match("\u200e[^\n\u200e]{2,20}:\n", body) and body.count("\n\u200e") > 1:  # A poll and its options.
        return body.replace("\u200e", "")
    if body.startswith("\u200e") and not bare.startswith(("@", "http")):
        return caption if _is_attachment(bare) and caption.strip() else NOTICE
    return body


def _is_attachment(text: str) -> bool:
    omitted = r"\w+(?: \w+){0,2} (?:omitted|weggelassen|omitid[oa]|ocultad[oa]|omise?|absente?|omess[oa]|weggelaten)"
    return bool(re.fullmatch(rf"<[^<>]{{2,300}}>|{omitted}|\w{{1,6}}已(?:忽略|省略|略去)", text.strip()))
