"""Replaces recognisable secrets with a marker. Masking a real word loses it, so whatever may be a word stays.

A rule is a pattern that finds candidates, and a function that says whether a candidate is a secret. Some secrets are
known by their shape. Others are known by a `name` ("password"), a `link` (" is ", "=") and then a `value`.

Every pattern starts at a fixed word or at the edge of a run, and bounds what it may scan twice: time is linear.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import TYPE_CHECKING

from pu.model.package_data import read_word_lists
from pu.text import ansi, spaces

if TYPE_CHECKING:
    _Secret = tuple[str, int, int]  # Its kind, and its start and end in the text.
    _Finder = Callable[[re.Match[str]], _Secret | None]

_LISTS = read_word_lists("pu.text", "masking_words.txt")

# Lengths, in characters.
_LONGEST_PASSWORD = 200
_SHORTEST_PASSWORD = 3  # If it is quoted or assigned, which leaves little doubt.
_SHORTEST_ODD_PASSWORD = 4  # If it is known by its digits, symbols or case.
_SHORTEST_WORD_PASSWORD = 5  # If it is a plain word.
_SHORTEST_UNLINKED_PASSWORD = 6  # If only a space stands between "password" and it.
_SHORTEST_ASSIGNED_KEY = 8
_SHORTEST_KEY_IN_PROSE = 16
_LONGEST_CODE = 49  # A longer value is a key even if it reads as code.
_LONGEST_DUMMY = 199  # A longer key may hold "xxxxxx" by chance.
_CUT_SHORT = 299  # A bare value of this length has met the limit in _VALUE, and may go on.
_POSTAL_CODE_DIGITS = 6  # India's postal code is a "PIN code".
# A key of letters alone has more than one change from lower to upper case in every five, and five changes at least.
_LETTERS_PER_CASE_CHANGE = 5
_FEWEST_CASE_CHANGES = 5

_EDGE = r"(?<![A-Za-z0-9_-])"
_QUOTES = "\"'`“‘「"
# A bare value is printable ASCII up to a space or a quote, so it ends where Chinese text resumes. Rules only look
# ahead at it, because one that proves innocent may hold the next name: token=none&api_key=...
_VALUE = (
    r"""(?P<value>"[^"\n]{1,200}"|'[^'\n]{1,200}'|`[^`\n]{1,200}`|“[^”\n]{1,200}”|‘[^’\n]{1,200}’|「[^」\n]{1,200}」"""
    r"""|["']?[!#-&(-_a-~]{1,300})"""
)
# What joins a name to its value, a line for each: an assignment, with any closing quote or type before it;
# "for the router is"; "changed to"; the same in Chinese, or a mere space.
_LINK = (
    r"""(?P<link>(?:\\?["']\]?|\*\*)?(?:(?::[ ]?str(?:ing)?)?[ \t]{0,20}(?::=|=>|=(?!=)|[:：])(?:\*\*[ ])?[ \t]{0,20}"""
    r"""|(?:[ ](?:for|to|of|on|at)(?:[ ][^\s,]{1,40}){1,4}?)?(?:[ ](?:is|was)|['’]s)(?:[ ](?:now|still))?:?[ ]"""
    r"""|[ ](?:(?:has[ ]been[ ])?(?:changed|reset|set)[ ])?to[ ]"""
    r"""|[ ]?(?:就是|还是|是|为|為|(?:改|换|设|设置|重置)[成为])了?[ ]?[:：]?[ ]?|[ ]?))(?:\\(?=["']))?"""
)
_PASSWORD_NAME = r"pass(?:word|wd|phrase|code)|(?<![a-z])(?:pwd|pw)|(?<=[a-z]_)pass|密码|密碼|口令"
_KEY_NAME = (
    r"(?:api|access|secret|private|auth|app|account|encryption|signing|master|license)[ _-]?key|secret|token"
    r"|密钥|密鑰|秘钥|令牌"
)

# What stands in for a secret: <password>, $VARIABLE, %s, a path, a URL, xxxx, your-key-here, one repeated letter.
_PLACEHOLDER = (
    r"(?i)^(?:[<\[{(]|\$[{(]|\$[a-z_]+$|(?-i:\$[A-Z_][A-Z\d_]*$)"
    r"|%[(s]|%\w+%$|#\{|[~.]{0,2}/[a-z._-]+(?:/|$)|\w+://|[a-z]:\\)"
    r"|x{4}|\*\*\*|\.\.\.|…|(?<![a-z])your|example|placeholder|^[a-z_]*password$|change_?me|redacted|[_-]here$|\[masked|^(.)\1*$(?<!\d)"
)
# A call, a subscript or an attribute: getpass(), env["KEY"], self.token.
_CODE = r"^[&*@:!]?[A-Za-z_][\w.:>?!-]*[(\[<]|^[A-Za-z_]\w*(?:(?:\??\.|->|::)[A-Za-z_]\w*)+$"
# What has digits and describes a secret, a line for each: an algorithm; a length; a range, date, time or address.
_MEASURE = (
    r"(?i)(?:(?:sha|md|aes|rsa|base|utf|argon|pbkdf|oauth|wpa|[hre]s|u?int|win|ipv|v|python|ed|x)-?[\d.]+(?:id)?(?:-[a-z]+)*"
    r"|\d+-?(?:bits?|bytes?|chars?|characters?|digits?|days?|times|fa|password|st|nd|rd|th|%|\+|[a-z]{4,}s)"
    r"|\d{1,2}[-~]\d{1,3}|\d{4}[-/]\d\d?[-/]\d\d?|\d\d?:\d\d\w*|[a-z]+@[a-z]+\.[a-z.]+)"
)
_NAME_PART = r"(?:[A-Z]?[a-z]{1,14}\d?|\d{1,4}|[A-Z]{1,10})"
_NAME_OF_WORDS = rf"{_NAME_PART}(?:[_./-]{_NAME_PART})*"  # Such as sk-learn-compatible-estimators.
_DUMMY_KEY = r"(?i)x{6}|example|[_-]your[_-]|^your"
_VARIABLE_NAME = r"[A-Za-z]+\d{0,2}(?:[_ .-](?:[A-Za-z]+\d{0,2}|\d{1,4}))+|[a-z]+(?:[A-Z][a-z]{2,})*\d"
_PASSWORD_VARIABLE = r"(?i)(?:[a-z]+_)*(?:password|passwd|pwd|pw|pass|arg)_?\d"
_HASH_OR_UUID = r"[0-9a-f]{40}|[0-9a-f]{8}-[0-9a-f-]{27}"
_ODD_SPELLING = r"\d|[A-Za-z][!@#$%^&*+]{1,4}[A-Za-z]|[a-z][A-Z]{2}[a-z]|[a-z][A-Z][a-z][A-Z]"
_DESCRIPTIVE_ENDING = r"(?:ed|ing|ly|[ai]ble|ful|less|ous|ive|al|ic|hash|pass|pwd)$"

# What may come after a value.
_UNIT_AFTER = r"['’]s| ?(?:times|char|bit|byte|day|year|年|次|位|个)"
_CLAUSE_END_AFTER = r"[ \t]*(?:$|[\r\n。，！；]|[.,;!](?:\s|$|[^\0-\x7f]))"
_CONJUNCTION_AFTER = r" (?:and|but|so|if|btw) "
# What may come before a name.
_CHANGE_VERB_BEFORE = r"(?i)\b(?:changed?|set|reset) (?:\w+ ){0,2}$"
_USER_NAME_BEFORE = r"(?i)\b(?:user(?: ?name)?|login|ssid): ?[\w.@-]+,?\s+$"
_ANOTHER_FLAG_BEFORE = r" --?\w+(?:[ =]\S+)? --$"
# How many characters are searched for those.
_LINE_BEFORE, _TEXT_BEFORE, _TEXT_AFTER_NUMBER, _TEXT_AFTER_WORD = 40, 60, 12, 8


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.ASCII)


def _is_placeholder(value: str) -> bool:
    return value.lower() in _LISTS["placeholders"] or _compiled(_PLACEHOLDER).search(value) is not None


def _is_unlike_a_word(value: str) -> bool:
    """Whether it has a digit, an inner symbol or jumbled case, and names no length, date or algorithm."""
    if len(value) < _SHORTEST_ODD_PASSWORD or " " in value:
        return False
    return _compiled(_ODD_SPELLING).search(value) is not None and not _compiled(_MEASURE).fullmatch(value)


def _is_random(value: str) -> bool:
    """Whether it mixes letters with digits, or upper with lower case, as no name does."""
    if not _compiled(r"[\w+/=.~:!@#$%^&*()-]+").fullmatch(value):
        return False
    if any(map(str.isdigit, value)) and any(map(str.isalpha, value)):
        return True
    case_changes = len(_compiled(r"[a-z][A-Z]").findall(value))
    return case_changes >= _FEWEST_CASE_CHANGES and case_changes * _LETTERS_PER_CASE_CHANGE > len(value)


def _value(match: re.Match[str]) -> tuple[str, int, bool]:
    """The value without the quotes or punctuation around it, where it starts, and whether it was quoted."""
    value, start = match["value"], match.start("value")
    if value[0] in _QUOTES:
        closed = value[-1] in "\"'`”’」"
        inside = value[1:-1] if closed else value[1:]
        return inside.removesuffix("\\"), start + 1, closed
    # A bare value ends at the next setting of a query string, or at an escaped line break.
    value = _compiled(r"[&;,][\w ]+=|\\n").split(value, maxsplit=1)[0]
    return value.rstrip(".,;:?)]}\\"), start, False


def _text_before(match: re.Match[str], length: int) -> str:
    return match.string[max(0, match.start() - length) : match.start()]


def _line_before(match: re.Match[str]) -> str:
    return _text_before(match, _LINE_BEFORE).rpartition("\n")[2]


def _lacks_link(match: re.Match[str]) -> bool:
    """Whether the name runs straight into the value, as in "passwords". Only Chinese may be written so."""
    return not match["link"] and match["name"].isascii()


def _password(match: re.Match[str]) -> _Secret | None:
    value, start, quoted = _value(match)
    if not 0 < len(value) <= _LONGEST_PASSWORD or not value.isascii() or _lacks_link(match) or _is_placeholder(value):
        return None
    is_secret = _is_quoted_password(match, value) if quoted else _is_bare_password(match, value)
    return ("password", start, start + len(value)) if is_secret else None


def _is_quoted_password(match: re.Match[str], value: str) -> bool:
    """A label or a message, as in "password": "Enter your password", is not one."""
    if _is_unlike_a_word(value):
        return True
    is_label = value.istitle() and value.isalpha()
    is_passphrase = match["name"].lower() == "passphrase" and value == value.strip()
    is_message = " " in value and not is_passphrase
    return match["link"].strip() != "" and len(value) >= _SHORTEST_PASSWORD and not is_label and not is_message


def _is_bare_password(match: re.Match[str], value: str) -> bool:
    name, link, before = match["name"], match["link"], _line_before(match)
    assigned = "=" in link or (":" in link and " is" not in link)
    if (assigned or "(" in value) and _compiled(_CODE).search(value):
        return False
    if _is_unlike_a_word(value):
        after = match.string[match.end("value") : match.end("value") + _TEXT_AFTER_NUMBER]
        is_variable = assigned and _compiled(_PASSWORD_VARIABLE).fullmatch(value)  # password = new_password2
        is_count = value.isdigit() and _compiled(_UNIT_AFTER).match(after)  # "The password is 1024 bits."
        is_unlinked = link == " " and name.isascii() and not before.endswith("-")
        return not (is_variable or is_count or (is_unlinked and len(value) < _SHORTEST_UNLINKED_PASSWORD))
    # An environment variable, a flag or a connection string takes the password itself, where code takes a variable.
    is_setting = link == "=" and (name.isupper() or before.endswith(("--", ";"))) and not value.isupper()
    is_flag = link == " " and _compiled(_ANOTHER_FLAG_BEFORE).search(before)
    if (is_setting or is_flag) and value[0].isalnum() and len(value) >= _SHORTEST_PASSWORD:
        return True
    return _is_word_given_as_password(match, value)


def _is_word_given_as_password(match: re.Match[str], value: str) -> bool:
    """Whether a bare word is the password itself rather than something said of it. It has to end its clause."""
    name, link, word = match["name"].lower(), match["link"].strip(), value.lower()
    if not value.isalpha() or not link or "=" in link or name in ("pwd", "pw", "pass"):
        return False
    end = match.start("value") + len(value)
    before, after = _text_before(match, _TEXT_BEFORE), match.string[end : end + _TEXT_AFTER_WORD]
    if link == "to" and not _compiled(_CHANGE_VERB_BEFORE).search(before):
        return False  # "Give the password to admin."
    ends_clause = _compiled(_CLAUSE_END_AFTER).match(after) is not None
    if word in _LISTS["common passwords"]:
        return ends_clause or _compiled(_CONJUNCTION_AFTER).match(after) is not None
    # Any other word needs a place where English prose is not expected: a Chinese sentence, or the line after a login.
    follows_user_name = link == ":" and _compiled(_USER_NAME_BEFORE).search(before)
    if name.isascii() and not follows_user_name:
        return False
    is_description = word in _LISTS["descriptions"] or _compiled(_DESCRIPTIVE_ENDING).search(word)
    return ends_clause and value.islower() and len(value) >= _SHORTEST_WORD_PASSWORD and not is_description


def _named_key(match: re.Match[str]) -> _Secret | None:
    value, start, quoted = _value(match)
    name, link = match["name"].lower(), match["link"]
    assigned = "=" in link or ":" in link or _line_before(match).endswith("--")
    shortest = _SHORTEST_ASSIGNED_KEY if assigned else _SHORTEST_KEY_IN_PROSE
    if _lacks_link(match) or len(value) < shortest or not _is_random(value) or _is_placeholder(value):
        return None
    is_code = not quoted and len(value) <= _LONGEST_CODE and _compiled(_CODE).search(value)
    is_public_id = not assigned and name == "token" and _compiled(_HASH_OR_UUID).fullmatch(value)
    if is_code or is_public_id or _compiled(_VARIABLE_NAME).fullmatch(value) or _compiled(_MEASURE).fullmatch(value):
        return None
    end = start + len(value)
    if len(value) >= _CUT_SHORT and (rest := _compiled(r"[\w+/=-]*").match(match.string, end)):
        end = rest.end()
    if name in ("token", "令牌"):
        return "token", start, end
    return "secret" if "secret" in name else "api key", start, end


def _pin(match: re.Match[str]) -> _Secret | None:
    is_postal_code = match["code"] and len(match["value"]) == _POSTAL_CODE_DIGITS
    may_be_a_chips_pin = not match["link"].strip() and match["name"] != "PIN"
    return None if is_postal_code or may_be_a_chips_pin else ("pin", match.start("value"), match.end("value"))


def _password_in_url(match: re.Match[str]) -> _Secret | None:
    return None if _is_placeholder(match["value"]) else ("password", match.start("value"), match.end("value"))


def _basic_authentication(match: re.Match[str]) -> _Secret | None:
    """HTTP's "Basic" is followed by user:password in base 64."""
    from binascii import a2b_base64

    value = match["value"]
    decoded = a2b_base64(value) if len(value) % 4 == 0 else b""
    is_secret = b":" in decoded and decoded.isascii() and decoded.decode().isprintable()
    return ("password", match.start("value"), match.end("value")) if is_secret else None


def _known_by_shape(kind: str) -> _Finder:
    """The finder for secrets that need no name before them. Dummies, and names made of words, stay."""

    def find(match: re.Match[str]) -> _Secret | None:
        value, start = match["value"].rstrip("."), match.start("value")
        is_dummy = len(value) <= _LONGEST_DUMMY and _compiled(_DUMMY_KEY).search(value)
        return None if is_dummy or _compiled(_NAME_OF_WORDS).fullmatch(value) else (kind, start, start + len(value))

    return find


def _private_key(match: re.Match[str]) -> _Secret | None:
    return "private key", match.start(), match.end()


_BREAK = r"(?:\s|\\[nr]){1,40}"
# A private key in PEM, a line for each part: its opening, any headers, its body, and its end if that was pasted too.
_PRIVATE_KEY = (
    r"-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----"
    rf"(?:{_BREAK}(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]{{0,79}}[^\s\\](?=\r?\n|\\)){{0,4}}"
    rf"(?:{_BREAK})?[A-Za-z0-9+/=]{{20,}}(?:{_BREAK}[A-Za-z0-9+/=]{{20,}})*"
    rf"(?:(?:{_BREAK}[A-Za-z0-9+/=]{{1,19}}){{0,2}}(?:{_BREAK})?-----END [A-Z0-9 ]{{0,20}}PRIVATE KEY(?: BLOCK)?-----)?"
)
_UNDERSCORED = "|".join(_LISTS["keys with an underscore"])
_HYPHENATED = "|".join(_LISTS["keys with a hyphen"])
_API_KEY, _TOKEN = _known_by_shape("api key"), _known_by_shape("token")

# Each rule is its cues, its pattern and its finder. It runs only if one of its cues is in the lowered text.
# Shapes come first, since they know best where a secret ends.
_RULES: tuple[tuple[tuple[str, ...], str, _Finder], ...] = (
    (("key",), _PRIVATE_KEY, _private_key),
    (("_",), rf"{_EDGE}(?P<value>{_UNDERSCORED})", _API_KEY),
    (("-",), rf"{_EDGE}(?P<value>{_HYPHENATED})", _API_KEY),
    (("akia", "asia"), rf"{_EDGE}(?P<value>A[KS]IA[A-Z0-9]{{16}})(?!\w)", _API_KEY),
    (("aiza", "ya29"), rf"{_EDGE}(?P<value>AIza[\w-]{{35,}}|ya29\.[\w-]{{20,}})", _API_KEY),
    (("eyj",), rf"{_EDGE}(?P<value>eyJ[\w-]{{8,}}\.[\w-]{{8,}}\.[\w-]*)", _TOKEN),
    (("/",), r"hooks\.slack\.com/services/(?P<value>T\w{6,12}/B\w{6,12}/\w{20,})", _TOKEN),
    (("/",), r"://[^\s:/@\[]{0,100}:(?!\d{1,5}[?#,])(?P<value>[!$-&(-.0-~]{1,200})@(?=[\w\[])", _password_in_url),
    (("bearer",), r"(?i)\bbearer (?P<value>[\w.~+/-]{16,}=*)", _TOKEN),
    (("basic",), r"(?i)\bbasic (?P<value>[A-Z0-9+/]{6,}={0,2})(?![\w=])", _basic_authentication),
    (("pass", "pw", "密", "口令"), rf"(?i)(?P<name>{_PASSWORD_NAME}){_LINK}(?={_VALUE})", _password),
    (("key", "secret", "token", "密", "秘钥", "令牌"), rf"(?i)(?P<name>{_KEY_NAME}){_LINK}(?={_VALUE})", _named_key),
    (
        ("pin",),
        rf"(?i)(?<![a-z])(?P<name>pin)(?:(?P<code> ?code)| number| ?码)?{_LINK}[\"']?(?P<value>\d{{4,8}})(?![.,-]?\w)",
        _pin,
    ),
)
_CUES = tuple(dict.fromkeys(cue for cues, _, _ in _RULES for cue in cues))


def _secrets(text: str, pattern: str, find: _Finder) -> Iterator[_Secret]:
    """The secrets that one rule finds, in order and without overlaps."""
    done = 0
    for match in _compiled(pattern).finditer(text):
        if match.start() >= done and (found := find(match)):
            _, _, done = found
            yield found


def _shown_secrets(text: str, pattern: str, find: _Finder, *, any_space: bool) -> Iterator[_Secret]:
    """The secrets in the text as a reader sees it: without colour codes, and with every space an ordinary one."""
    uncoloured, in_text = ansi.removed(text)
    shown, in_uncoloured = spaces.made_ordinary(uncoloured) if any_space else (uncoloured, lambda place: place)
    for kind, start, end in _secrets(shown, pattern, find):
        yield kind, in_text(in_uncoloured(start)), in_text(in_uncoloured(end - 1)) + 1


def _replaced(text: str, secrets: Iterator[_Secret]) -> str:
    parts, done = [], 0
    for kind, start, end in secrets:
        parts += [text[done:start], f"[masked: {kind}]"]
        done = end
    return "".join([*parts, text[done:]])


def mask(text: str, *, any_space: bool = True) -> str:
    """`text` with each secret replaced by `[masked: KIND]`, or the same object if it has none. Idempotent.

    Without `any_space`, only ASCII's count as spaces. Earlier releases masked so, and took identities from the result.
    """
    coloured = ansi.ESCAPE in text
    lowered = (ansi.removed(text)[0] if coloured else text).lower()
    for cue in _CUES:
        if cue in lowered:
            break
    else:
        return text
    masked = text
    looks_different = coloured or (any_space and spaces.has_unusual(text))
    for cues, pattern, find in _RULES:
        if any(cue in lowered for cue in cues):
            masked = _replaced(masked, _secrets(masked, pattern, find))
            if looks_different:
                masked = _replaced(masked, _shown_secrets(masked, pattern, find, any_space=any_space))
    # A marker can change what the text beside it looks like, so masking goes on until nothing changes.
    return text if masked == text else mask(masked, any_space=any_space)
