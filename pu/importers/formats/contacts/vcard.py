"""vCard 2.1, 3.0 and 4.0."""

from __future__ import annotations

import quopri
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from pu.importers.formats.contacts.card import Contact, Detail, full_name, place_in

# Pictures and keys are not words. The last two change with each export, which would make every card look edited.
_LEFT_OUT = frozenset(("PHOTO", "LOGO", "SOUND", "KEY", "X-MS-CARDPICTURE", "X-MS-OL-DESIGN", "PRODID", "REV"))
_FIELDS = {
    "TEL": "phone",
    "EMAIL": "email",
    "URL": "website",
    "TITLE": "role",
    "ROLE": "role",
    "BDAY": "birthday",
    "ANNIVERSARY": "anniversary",
    "X-ANNIVERSARY": "anniversary",
    "X-SPOUSE": "spouse",
    "X-MS-SPOUSE": "spouse",
}
_PROPERTY = re.compile(r'(?:([\w-]+)\.)?([\w-]+)((?:;(?:[^":]|"[^"]*")*)?):(.*)', re.DOTALL)


class _Property(NamedTuple):
    group: str
    name: str
    parameters: str  # In upper case.
    value: str  # Unfolded and decoded, with its backslashes.
    written: str


def contacts(text: str) -> Iterator[Contact | None]:
    """Each card in `text`; None for one that is cut short."""
    card: list[_Property] | None = None
    for lines in _unfolded(text):
        found = _property(lines)
        edge = found.name if found.value.strip().upper() == "VCARD" else None
        if edge == "BEGIN":
            if card is not None:
                yield None
            card = []
        if card is not None and found.name not in _LEFT_OUT:
            card.append(found)
            if edge == "END":
                yield _contact(card)
                card = None
    if card is not None:
        yield None


def _unfolded(text: str) -> Iterator[list[str]]:
    """The lines of each property."""
    lines: list[str] = []
    encoding = ""
    for line in text.split("\n"):
        soft_break = "QUOTED-PRINTABLE" in encoding and lines[-1].endswith("=") and line.upper() != "END:VCARD"
        if lines and (soft_break or line[:1] in (" ", "\t") or ("BASE64" in encoding and line and ":" not in line)):
            lines.append(line)
        elif line.strip():
            if lines:
                yield lines
            lines, encoding = [line.lstrip("\ufeff \t")], line.partition(":")[0].upper()
    if lines:
        yield lines


def _property(lines: list[str]) -> _Property:
    written = "\n".join(lines)
    quoted_printable = "QUOTED-PRINTABLE" in lines[0].partition(":")[0].upper()
    found = _PROPERTY.fullmatch(re.sub("\n[ \t]?", "", written.replace("=\n", "") if quoted_printable else written))
    if found is None:
        return _Property("", "", "", "", written)
    parameters, value = found[3].upper(), found[4]
    if quoted_printable:
        data, value = quopri.decodestring(value.encode()), ""
        charset = re.search(r'CHARSET="?([\w-]+)', parameters)
        named = charset[1] if charset else "cp1252"
        for codec in ("utf-8", named) if not charset else ("gb18030" if named.startswith("GB") else named,):
            with suppress(LookupError, ValueError):
                value = value or data.decode(codec)
    return _Property(found[1] or "", found[2].upper(), parameters, value, written)


def _parts(value: str, separator: str = ";") -> list[str]:
    """The components of a value, unescaped, with enough blanks after them for any that a card leaves out."""
    parts = [""]
    for piece in re.findall(rf"\\.?|{separator}|[^\\{separator}]+", value, re.DOTALL):
        if piece == separator:
            parts.append("")
        else:
            parts[-1] += _unescaped(piece)
    return [part.strip() for part in parts] + [""] * 7


def _unescaped(value: str) -> str:
    return re.sub(r"\\([nN,;:\\])", lambda found: "\n" if found[1] in "nN" else found[1], value)


def _contact(card: list[_Property]) -> Contact:
    first = {each.name: each.value for each in reversed(card)}
    family, given, middle = _parts(first.get("N", ""))[:3]
    structured = full_name(given, middle, family)
    name = _unescaped(first.get("FN", "")).strip() or structured
    if "".join(sorted(name.replace(" ", ""))) == "".join(sorted(structured)):  # 远山 周 for 周远山.
        name = structured
    aliases = [alias for each in card if each.name == "NICKNAME" for alias in _parts(each.value, ",")]
    aliases += [structured, full_name(given, "", family)] if given and family else []
    kind = first.get("KIND") or first.get("X-ADDRESSBOOKSERVER-KIND") or first.get("X-ABSHOWAS") or ""
    if kind.strip().lower() in ("org", "group", "company", "location") or name == _parts(first.get("ORG", ""))[0]:
        uid, name = first.get("UID") or name, ""
    else:
        uid = first.get("UID", "")
    labels = {each.group: each.value for each in card if each.group and each.name == "X-ABLABEL"}
    details = [detail for each in card for detail in _details(each, labels.get(each.group, ""))]
    return Contact("\n".join(each.written for each in card), uid, name, aliases, details)


def _details(found: _Property, label: str) -> Iterator[Detail]:
    place = place_in(f"{found.parameters} {label}")
    value = _unescaped(found.value).strip()
    field = _FIELDS.get(found.name)
    if found.name == "ORG":
        yield Detail("employer", None, _parts(found.value)[0], found.written)
        yield Detail("department", None, _parts(found.value)[1], found.written)
    elif found.name == "ADR":
        parts = _parts(found.value)[:7]
        address = ", ".join(line.strip() for part in parts for line in part.splitlines() if line.strip())
        yield Detail("address", place, address, found.written)
        yield Detail("city", place, parts[3], found.written)
    elif found.name == "X-ABRELATEDNAMES" and "spouse" in label.lower():
        yield Detail("spouse", None, value, found.written)
    elif field in ("birthday", "anniversary") or (found.name == "X-ABDATE" and "anniversary" in label.lower()):
        yield Detail(field or "anniversary", None, _day(value), found.written)
    elif field:
        field = "fax" if field == "phone" and "FAX" in found.parameters else field
        yield Detail(field, place, re.sub("(?i)^(?:tel|mailto):", "", value), found.written)


def _day(value: str) -> str:
    """1990-03-05, or --03-05 with no year, for which Apple writes 1604."""
    found = re.fullmatch("([0-9]{4}|-)-?([0-9]{2})-?([0-9]{2})(?:T.*)?", value)
    return f"{'-' if found[1] == '1604' else found[1]}-{found[2]}-{found[3]}" if found else value
