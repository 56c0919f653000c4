"""vCard 2.1, 3.0 and 4.0."""

from __future__ import annotations

import quopri
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from pu.importers.formats.contacts.card import (
    MOST_PREFERRED,
    NOT_PREFERRED,
    WORDS,
    Contact,
    Detail,
    full_name,
    place_in,
)

_LEFT_OUT = frozenset(WORDS["vcard left out"])
_FIELDS = dict(entry.split("=") for entry in WORDS["vcard fields"])
_ANDROID_FIELDS = dict(entry.split("=") for entry in WORDS["android fields"])
_URI = re.compile("[a-z]+:", re.IGNORECASE)  # In place of a relative's name, it points to another card.
_ADDRESS_PARTS = 7  # No value has more components than an address.
_CITY_PART = 3
_APPLE_NO_YEAR = "1604"
_PROPERTY = re.compile(
    r'(?:(?P<group>[\w-]+)\.)?(?P<name>[\w-]+)(?P<parameters>(?:;(?:[^":]|"[^"]*")*)?):(?P<value>.*)', re.DOTALL
)


class _Property(NamedTuple):
    group: str
    name: str
    parameters: str  # In upper case.
    value: str  # Unfolded and decoded, with its backslashes.
    written: str


def contacts(text: str) -> Iterator[Contact | None]:
    """Each card in `text`; None for one that is cut short."""
    open_cards: list[list[_Property]] = []  # In vCard 2.1, the card of a person's agent stands inside their own.
    for lines in _lines_by_property(text):
        found = _property(lines)
        boundary = found.name if found.value.strip().upper() == "VCARD" else None
        if boundary == "BEGIN":
            if not (open_cards and _awaits_agent(open_cards[-1])):
                yield from [None] * len(open_cards)
                open_cards.clear()
            open_cards.append([])
        if open_cards and found.name not in _LEFT_OUT:
            open_cards[-1].append(found)
            if boundary == "END":
                yield _contact(open_cards.pop())
    yield from [None] * len(open_cards)


def _awaits_agent(card: list[_Property]) -> bool:
    return card[-1].name == "AGENT" and not card[-1].value.strip()


def _lines_by_property(text: str) -> Iterator[list[str]]:
    lines: list[str] = []
    before_colon = ""  # The name and parameters of the property in `lines`, in upper case.
    for line in text.split("\n"):
        if lines and _continues(line, lines[-1], before_colon):
            lines.append(line)
        elif line.strip():
            if lines:
                yield lines
            lines = [line.lstrip("\ufeff \t")]
            before_colon = line.partition(":")[0].upper()
    if lines:
        yield lines


def _continues(line: str, previous_line: str, parameters: str) -> bool:
    """Whether `line` belongs to the property above it. In vCard 2.1, an encoded value goes on without indentation."""
    if line.startswith((" ", "\t")):
        return True
    if "QUOTED-PRINTABLE" in parameters and previous_line.endswith("=") and line.upper() != "END:VCARD":
        return True
    return "BASE64" in parameters and line != "" and ":" not in line


def _property(lines: list[str]) -> _Property:
    written = "\n".join(lines)
    quoted_printable = "QUOTED-PRINTABLE" in lines[0].partition(":")[0].upper()
    without_soft_breaks = written.replace("=\n", "") if quoted_printable else written
    found = _PROPERTY.fullmatch(re.sub("\n[ \t]?", "", without_soft_breaks))
    if found is None:
        return _Property(group="", name="", parameters="", value="", written=written)
    parameters = found["parameters"].upper()
    value = _decode_quoted_printable(found["value"], parameters) if quoted_printable else found["value"]
    return _Property(found["group"] or "", found["name"].upper(), parameters, value, written)


def _decode_quoted_printable(value: str, parameters: str) -> str:
    """Empty if the value is not in the charset that the parameters name."""
    data = quopri.decodestring(value.encode())
    charset = re.search(r'CHARSET="?([\w-]+)', parameters)
    if charset is None:
        codecs = ["utf-8", "cp1252"]
    elif charset[1].startswith("GB"):
        codecs = ["gb18030"]  # It includes GB2312 and GBK, which programs confuse.
    else:
        codecs = [charset[1]]
    for codec in codecs:
        with suppress(LookupError, ValueError):
            return data.decode(codec)
    return ""


def _parts(value: str, separator: str = ";") -> list[str]:
    """The components of a value, unescaped, with enough blanks after them for any that a card leaves out."""
    parts = [""]
    for piece in re.findall(rf"\\.?|{separator}|[^\\{separator}]+", value, re.DOTALL):
        if piece == separator:
            parts.append("")
        else:
            parts[-1] += _unescaped(piece)
    return [part.strip() for part in parts] + [""] * _ADDRESS_PARTS


def _unescaped(value: str) -> str:
    return re.sub(r"\\([nN,;:\\])", lambda found: "\n" if found[1] in "nN" else found[1], value)


def _contact(card: list[_Property]) -> Contact:
    preferred_first = sorted(card, key=_preference)
    first = {each.name: each.value for each in reversed(preferred_first)}  # The first value of each property.
    family, given, middle = _parts(first.get("N", ""))[:3]
    structured = full_name(given, middle, family)
    name = _unescaped(first.get("FN", "")).strip() or structured
    # Some programs display a Chinese name in Western order: 远山 周 for 周远山.
    if sorted(name.replace(" ", "")) == sorted(structured):
        name = structured
    aliases = [alias for each in card if each.name == "NICKNAME" for alias in _parts(each.value, ",")]
    if given and family:
        aliases += [structured, full_name(given, "", family)]
    kind = first.get("KIND") or first.get("X-ADDRESSBOOKSERVER-KIND") or first.get("X-ABSHOWAS") or ""
    organization = _parts(first.get("ORG", ""))[0]
    is_not_a_person = kind.strip().lower() in ("org", "group", "company", "location") or name == organization
    if is_not_a_person:
        uid, name = first.get("UID") or name, ""
    else:
        uid = first.get("UID", "")
    # Apple labels a property by giving it the same group as an X-ABLABEL.
    labels = {each.group: each.value for each in card if each.group and each.name == "X-ABLABEL"}
    details = [
        detail._replace(preference=_preference(each))
        for each in card
        for detail in _details(each, labels.get(each.group, ""))
    ]
    return Contact("\n".join(each.written for each in card), uid, name, aliases, details)


def _preference(found: _Property) -> int:
    """vCard 4.0 ranks values with PREF=1 to PREF=100. Earlier versions mark one as PREF or TYPE=PREF."""
    mark = re.search(r'\bPREF\b(?:="?([0-9]{1,3}))?', found.parameters)
    return int(mark[1] or MOST_PREFERRED) if mark else NOT_PREFERRED


def _details(found: _Property, label: str) -> Iterator[Detail]:
    place = place_in(f"{found.parameters} {label}")
    value = _unescaped(found.value).strip()
    field = _FIELDS.get(found.name)
    if found.name == "ORG":
        yield Detail("employer", None, _parts(found.value)[0], found.written)
        yield Detail("department", None, _parts(found.value)[1], found.written)
    elif found.name == "ADR":
        parts = _parts(found.value)[:_ADDRESS_PARTS]
        address = ", ".join(line.strip() for part in parts for line in part.splitlines() if line.strip())
        yield Detail("address", place, address, found.written)
        yield Detail("city", place, parts[_CITY_PART], found.written)
    elif found.name == "X-ABRELATEDNAMES" and "spouse" in label.lower():
        yield Detail("spouse", None, value, found.written)
    elif found.name == "RELATED":
        if "SPOUSE" in found.parameters and not _URI.match(value):
            yield Detail("spouse", None, value, found.written)
    elif found.name == "X-ANDROID-CUSTOM":
        kind, written, type_number = _parts(found.value)[:3]
        if field := _ANDROID_FIELDS.get(f"{kind.rpartition('/')[2]}/{type_number}"):
            yield Detail(field, None, _day(written), found.written)
    elif field in ("birthday", "anniversary") or (found.name == "X-ABDATE" and "anniversary" in label.lower()):
        yield Detail(field or "anniversary", None, _day(value), found.written)
    elif field:
        field = "fax" if field == "phone" and "FAX" in found.parameters else field
        yield Detail(field, place, re.sub("(?i)^(?:tel|mailto):", "", value), found.written)


def _day(value: str) -> str:
    """A date written like 1990-03-05, or like --03-05 if it has no year. Any other value is left as it is."""
    found = re.fullmatch("([0-9]{4}|-)-?([0-9]{2})-?([0-9]{2})(?:T.*)?", value)
    if found is None:
        return value
    year, month, day = found.groups()
    return f"--{month}-{day}" if year in ("-", _APPLE_NO_YEAR) else f"{year}-{month}-{day}"
