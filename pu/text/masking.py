"""Replaces recognisable secrets with a marker. Masking a real word loses it, so whatever may be a word stays.

Every pattern starts at a fixed word or at the edge of a run, and bounds what it may scan twice: time is linear.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import cache

from pu.text import ansi

_Found = tuple[str, int, int]  # A secret's kind, start and length.
_Finder = Callable[[re.Match[str]], _Found | None]

_EDGE = r"(?<![A-Za-z0-9_-])"
_QUOTES = "\"'`“‘「"
# A bare value is printable ASCII up to a space or a quote, so it ends where Chinese text resumes. Rules only look
# ahead at it, because one that proves innocent may hold the next name: token=none&api_key=...
_VALUE = (
    r"""(?P<value>"[^"\n]{1,200}"|'[^'\n]{1,200}'|`[^`\n]{1,200}`|“[^”\n]{1,200}”|‘[^’\n]{1,200}’|「[^」\n]{1,200}」"""
    r"""|["']?[!#-&(-_a-~]{1,300})"""
)
_LINK = (
    r"""(?P<link>(?:\\?["']\]?|\*\*)?(?:(?::[ ]?str(?:ing)?)?[ \t]{0,20}(?::=|=>|=(?!=)|[:：])(?:\*\*[ ])?[ \t]{0,20}"""
    r"""|(?:[ ](?:for|to|of|on|at)(?:[ ][^\s,]{1,40}){1,4}?)?(?:[ ](?:is|was)|['’]s)(?:[ ](?:now|still))?:?[ ]"""
    r"""|[ ](?:(?:has[ ]been[ ])?(?:changed|reset|set)[ ])?to[ ]"""
    r"""|[ ]?(?:就是|还是|是|为|為|(?:改|换|设|设置|重置)[成为])了?[ ]?[:：]?[ ]?|[ ]?))(?:\\(?=["']))?"""
)
_PASSWORD = r"pass(?:word|wd|phrase|code)|(?<![a-z])(?:pwd|pw)|(?<=[a-z]_)pass|密码|密碼|口令"
_KEY = (
    r"(?:api|access|secret|private|auth|app|account|encryption|signing|master|license)[ _-]?key|secret|token"
    r"|密钥|密鑰|秘钥|令牌"
)

_PLACEHOLDER = (
    r"(?i)^(?:[<\[{(]|\$[{(]|\$[a-z_]+$|(?-i:\$[A-Z_][A-Z\d_]*$)"
    r"|%[(s]|%\w+%$|#\{|[~.]{0,2}/[a-z._-]+(?:/|$)|\w+://|[a-z]:\\)"
    r"|x{4}|\*\*\*|\.\.\.|…|(?<![a-z])your|example|placeholder|^[a-z_]*password$|change_?me|redacted|[_-]here$|\[masked|^(.)\1*$(?<!\d)"
)
_CODE = r"^[&*@:!]?[A-Za-z_][\w.:>?!-]*[(\[<]|^[A-Za-z_]\w*(?:(?:\??\.|->|::)[A-Za-z_]\w*)+$"
_MEASURE = (
    r"(?i)(?:(?:sha|md|aes|rsa|base|utf|argon|pbkdf|oauth|wpa|[hre]s|u?int|win|ipv|v|python|ed|x)-?[\d.]+(?:id)?(?:-[a-z]+)*"
    r"|\d+-?(?:bits?|bytes?|chars?|characters?|digits?|days?|times|fa|password|st|nd|rd|th|%|\+|[a-z]{4,}s)"
    r"|\d{1,2}[-~]\d{1,3}|\d{4}[-/]\d\d?[-/]\d\d?|\d\d?:\d\d\w*|[a-z]+@[a-z]+\.[a-z.]+)"
)
_PART = r"(?:[A-Z]?[a-z]{1,14}\d?|\d{1,4}|[A-Z]{1,10})"  # Of a name made of words.
# What a form, a schema or a sentence puts where a password could stand.
_WORDS = """
    password passwd pass pwd pw secret token key none null nil true false yes no undefined string str text value empty
    required optional incorrect invalid wrong weak strong expired missing hidden unset todo test
    flag option argument parameter switch is and or to in on for with the as but if was does
"""
# Favourite passwords that nobody would use to describe one.
_COMMON = """
    sunshine hunter swordfish dragon monkey shadow princess football baseball soccer hockey basketball superman batman
    spiderman starwars pokemon pikachu mustang ferrari harley tigger buster charlie ginger pepper cookie chocolate
    cheese banana apple pineapple strawberry butterfly flower rainbow dolphin tiger phoenix ninja wizard snoopy sesame
    opensesame letmein iloveyou loveyou trustnoone qwerty qwertyuiop asdfgh asdfghjkl zxcvbnm qazwsx abcdef abcdefg
    admin root toor guest raspberry woaini
"""
# What is said of a password, or stands for one in code. Words that end as adjectives and participles do are left out.
_DESCRIBING = """
    blank short plain plaintext cleartext ciphertext bcrypt scrypt argon digest bytes binary varchar number integer
    boolean object array input field label value default random unknown correct right valid error false undefined secure
    insecure unsafe simple complex strong stale same different mandatory necessary private public forgotten given
    unchanged below above again later username email account config token secret mixed digits letters numbers lowercase
    uppercase english pinyin ascii unicode empty fine okay good gone lost none ditto stdin prompt vault keychain success
"""


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.ASCII)


def _is_placeholder(value: str) -> bool:
    return value.lower() in _WORDS.split() or _compiled(_PLACEHOLDER).search(value) is not None


def _is_unlike_a_word(value: str) -> bool:
    """Whether it has a digit, an inner symbol or jumbled case, and names no length, date or algorithm."""
    odd = _compiled(r"\d|[A-Za-z][!@#$%^&*+]{1,4}[A-Za-z]|[a-z][A-Z]{2}[a-z]|[a-z][A-Z][a-z][A-Z]").search(value)
    return len(value) >= 4 and odd is not None and " " not in value and not _compiled(_MEASURE).fullmatch(value)


def _is_random(value: str, length: int) -> bool:
    """Whether it is long, and mixes letters with digits or cases as no name does."""
    if len(value) < length or not _compiled(r"[\w+/=.~:!@#$%^&*()-]+").fullmatch(value):
        return False
    mixed = any(map(str.isdigit, value)) and any(map(str.isalpha, value))
    return mixed or len(_compiled(r"[a-z][A-Z]").findall(value)) * 5 > max(len(value), 20)


def _value(match: re.Match[str]) -> tuple[str, int, bool]:
    """The value without the quotes or punctuation around it, where it starts, and whether it was quoted."""
    value, start = match["value"], match.start("value")
    if value[0] in _QUOTES:
        closed = value[-1] in "\"'`”’」"
        return value[1 : -1 if closed else None].removesuffix("\\"), start + 1, closed
    value = _compiled(r"[&;,][\w ]+=|\\n").split(value, maxsplit=1)[0]
    return value.rstrip(".,;:?)]}\\"), start, False


def _before(match: re.Match[str]) -> str:
    return match.string[max(0, match.start() - 40) : match.start()].rpartition("\n")[2]


def _after(match: re.Match[str]) -> str:
    return match.string[match.end("value") : match.end("value") + 12]


def _is_word_given_as_password(match: re.Match[str], value: str) -> bool:
    """Whether a bare word is the password itself rather than something said of it. It has to end its clause."""
    name, link, word = match["name"].lower(), match["link"].strip(), value.lower()
    if not (value.isalpha() and link) or "=" in link or name in ("pwd", "pw", "pass"):
        return False
    end = match.start("value") + len(value)
    after, before = match.string[end : end + 8], match.string[max(0, match.start() - 60) : match.start()]
    last = _compiled(r"[ \t]*(?:$|[\r\n。，！；]|[.,;!](?:\s|$|[^\0-\x7f]))").match(after) is not None
    if link == "to" and not _compiled(r"(?i)\b(?:changed?|set|reset) (?:\w+ ){0,2}$").search(before):
        return False  # "Give the password to admin."
    if word in _COMMON.split():
        return last or _compiled(r" (?:and|but|so|if|btw) ").match(after) is not None
    # Any other word needs a place where English prose is not expected: a Chinese sentence, or the line after a login.
    login = link == ":" and _compiled(r"(?i)\b(?:user(?: ?name)?|login|ssid): ?[\w.@-]+,?\s+$").search(before)
    ending = _compiled(r"(?:ed|ing|ly|[ai]ble|ful|less|ous|ive|al|ic|hash|pass|pwd)$").search(word)
    worded = ending is not None or word in _DESCRIBING.split()
    return bool(login or not name.isascii()) and last and value.islower() and len(value) > 4 and not worded


def _password(match: re.Match[str]) -> _Found | None:
    value, start, quoted = _value(match)
    name, link, before = match["name"], match["link"], _before(match)
    if not 0 < len(value) <= 200 or not value.isascii() or (not link and name.isascii()) or _is_placeholder(value):
        return None
    assigned = "=" in link or (":" in link and " is" not in link)
    if quoted:
        # A label or a message, as in "password": "Enter your password", is not one.
        label = value.istitle() and value.isalpha()
        phrase = " " in value and (name.lower() != "passphrase" or value != value.strip())
        secret = _is_unlike_a_word(value) or (link.strip() != "" and len(value) > 2 and not label and not phrase)
    elif _compiled(_CODE).search(value) and (assigned or "(" in value):
        secret = False
    elif _is_unlike_a_word(value):
        variable = assigned and _compiled(r"(?i)(?:[a-z]+_)*(?:password|passwd|pwd|pw|pass|arg)_?\d").fullmatch(value)
        counted = value.isdigit() and _compiled(r"['’]s| ?(?:times|char|bit|byte|day|year|年|次|位|个)").match(
            _after(match)
        )
        loose = link == " " and name.isascii() and not before.endswith("-") and len(value) < 6
        secret = not (variable or counted or loose)
    else:
        setting = link == "=" and (name.isupper() or before.endswith(("--", ";"))) and not value.isupper()
        option = link == " " and _compiled(r" --?\w+(?:[ =]\S+)? --$").search(before)
        secret = bool(setting or option) and value[0].isalnum() and len(value) > 2
        secret = secret or _is_word_given_as_password(match, value)
    return ("password", start, len(value)) if secret else None


def _key(match: re.Match[str]) -> _Found | None:
    value, start, quoted = _value(match)
    name, link = match["name"].lower(), match["link"]
    assigned = "=" in link or ":" in link or _before(match).endswith("--")
    if (not link and name.isascii()) or not _is_random(value, 8 if assigned else 16) or _is_placeholder(value):
        return None
    named = _compiled(r"[A-Za-z]+\d{0,2}(?:[_ .-](?:[A-Za-z]+\d{0,2}|\d{1,4}))+|[a-z]+(?:[A-Z][a-z]{2,})*\d")
    code = not quoted and _compiled(_CODE).search(value) and len(value) < 50
    identifier = (
        not assigned and name == "token" and _compiled(r"[0-9a-f]{40}|[0-9a-f]{8}-[0-9a-f-]{27}").fullmatch(value)
    )
    if code or identifier or named.fullmatch(value) or _compiled(_MEASURE).fullmatch(value):
        return None
    kind = "token" if name in ("token", "令牌") else "secret" if "secret" in name else "api key"
    whole = _compiled(r"[\w+/=-]*").match(match.string, start + len(value)) if len(value) >= 299 else None
    return kind, start, whole.end() - start if whole else len(value)


def _pin(match: re.Match[str]) -> _Found | None:
    postal = match["code"] and len(match["value"]) == 6  # India's postal code is a "PIN code" of six digits.
    if postal or not (match["link"].strip() or match["name"] == "PIN"):
        return None
    return ("pin", match.start("value"), len(match["value"]))


def _in_url(match: re.Match[str]) -> _Found | None:
    value = match["value"]
    return None if _is_placeholder(value) else ("password", match.start("value"), len(value))


def _basic(match: re.Match[str]) -> _Found | None:
    from binascii import a2b_base64

    value = match["value"]
    pair = a2b_base64(value) if len(value) % 4 == 0 else b""
    secret = b":" in pair and all(32 <= byte < 127 for byte in pair)
    return ("password", match.start("value"), len(value)) if secret else None


def _shaped(kind: str) -> _Finder:
    """For what its shape gives away. Dummies, and names such as sk-learn-compatible-estimators, stay."""

    def find(match: re.Match[str]) -> _Found | None:
        value = match["value"].rstrip(".")
        dummy = _compiled(r"(?i)x{6}|example|[_-]your[_-]|^your").search(value) and len(value) < 200
        words = _compiled(rf"{_PART}(?:[_./-]{_PART})*")
        return None if dummy or words.fullmatch(value) else (kind, match.start("value"), len(value))

    return find


def _private_key(match: re.Match[str]) -> _Found | None:
    return "private key", match.start(), len(match[0])


_BREAK = r"(?:\s|\\[nr]){1,40}"
_BLOCK = (
    r"-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----"
    rf"(?:{_BREAK}(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]{{0,79}}[^\s\\](?=\r?\n|\\)){{0,4}}"
    rf"(?:{_BREAK})?[A-Za-z0-9+/=]{{20,}}(?:{_BREAK}[A-Za-z0-9+/=]{{20,}})*"
    rf"(?:(?:{_BREAK}[A-Za-z0-9+/=]{{1,19}}){{0,2}}(?:{_BREAK})?-----END [A-Z0-9 ]{{0,20}}PRIVATE KEY(?: BLOCK)?-----)?"
)
_UNDERSCORED = (
    r"gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{30,}|(?:npm|hf|gsk)_[A-Za-z0-9]{30,}"
    r"|[sr]k_(?:live|test)_[A-Za-z0-9]{16,}|whsec_[A-Za-z0-9+/=]{24,}"
)
_DASHED = (
    r"sk-[\w-]{20,}|gl(?:pat|ptt|rt|dt)-[\w-]{20,}(?:\.[a-z0-9]{2}\.?[a-z0-9]{7,9}\b)?|(?:xox[abeprs]|xapp)-\d[\w-]{12,}"
    r"|pypi-Ag[\w-]{30,}|GOCSPX-[\w-]{20,}"
)
_API_KEY, _TOKEN = _shaped("api key"), _shaped("token")
_Rule = tuple[tuple[str, ...], str, _Finder]

# Each rule runs only if one of its cues is in the lowered text. Shapes come first: they know best where a secret ends.
_RULES: tuple[_Rule, ...] = (
    (("key",), _BLOCK, _private_key),
    (("_",), rf"{_EDGE}(?P<value>{_UNDERSCORED})", _API_KEY),
    (("-",), rf"{_EDGE}(?P<value>{_DASHED})", _API_KEY),
    (("akia", "asia"), rf"{_EDGE}(?P<value>A[KS]IA[A-Z0-9]{{16}})(?!\w)", _API_KEY),
    (("aiza", "ya29"), rf"{_EDGE}(?P<value>AIza[\w-]{{35,}}|ya29\.[\w-]{{20,}})", _API_KEY),
    (("eyj",), rf"{_EDGE}(?P<value>eyJ[\w-]{{8,}}\.[\w-]{{8,}}\.[\w-]*)", _TOKEN),
    (("/",), r"hooks\.slack\.com/services/(?P<value>T\w{6,12}/B\w{6,12}/\w{20,})", _TOKEN),
    (("/",), r"://[^\s:/@\[]{0,100}:(?!\d{1,5}[?#,])(?P<value>[!$-&(-.0-~]{1,200})@(?=[\w\[])", _in_url),
    (("bearer",), r"(?i)\bbearer (?P<value>[\w.~+/-]{16,}=*)", _TOKEN),
    (("basic",), r"(?i)\bbasic (?P<value>[A-Z0-9+/]{6,}={0,2})(?![\w=])", _basic),
    (("pass", "pw", "密", "口令"), rf"(?i)(?P<name>{_PASSWORD}){_LINK}(?={_VALUE})", _password),
    (("key", "secret", "token", "密", "秘钥", "令牌"), rf"(?i)(?P<name>{_KEY}){_LINK}(?={_VALUE})", _key),
    (
        ("pin",),
        rf"(?i)(?<![a-z])(?P<name>pin)(?:(?P<code> ?code)| number| ?码)?{_LINK}[\"']?(?P<value>\d{{4,8}})(?![.,-]?\w)",
        _pin,
    ),
)
_CUES = tuple(dict.fromkeys(cue for cues, _, _ in _RULES for cue in cues))


def _secrets(text: str, pattern: str, find: _Finder) -> Iterator[tuple[str, int, int]]:
    """The kind, start and end of each."""
    done = 0
    for match in _compiled(pattern).finditer(text):
        if match.start() >= done and (found := find(match)):
            kind, start, length = found
            done = start + length
            yield kind, start, done


def _coloured_secrets(text: str, pattern: str, find: _Finder) -> Iterator[tuple[str, int, int]]:
    """Those that a terminal shows, where a colour code touches a secret or parts it from its name."""
    shown, place = ansi.removed(text)
    return ((kind, place(start), place(end - 1) + 1) for kind, start, end in _secrets(shown, pattern, find))


def _replaced(text: str, secrets: Iterator[tuple[str, int, int]]) -> str:
    parts, done = [], 0
    for kind, start, end in secrets:
        parts += [text[done:start], f"[masked: {kind}]"]
        done = end
    return "".join([*parts, text[done:]])


def mask(text: str) -> str:
    """`text` with each secret replaced by `[masked: KIND]`, or the same object if it has none. Idempotent."""
    coloured = ansi.ESCAPE in text
    lowered = (ansi.removed(text)[0] if coloured else text).lower()
    for cue in _CUES:
        if cue in lowered:
            break
    else:
        return text
    masked = text
    for cues, pattern, find in _RULES:
        if any(cue in lowered for cue in cues):
            masked = _replaced(masked, _secrets(masked, pattern, find))
            if coloured:
                masked = _replaced(masked, _coloured_secrets(masked, pattern, find))
    return text if masked == text else mask(masked)
