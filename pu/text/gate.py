"""The capture gate: whether a prompt is worth keeping when nobody asked for it to be kept.

A miss loses the words for ever. So a prompt is skipped only when every clause in it is accounted for as technical or
throwaway, and one clause that is not keeps the whole.
"""

from typing import NamedTuple

from pu.text.gate_clauses import Clause, Word, pieces, read

CLOSE_READING = 100_000  # Characters of distinct clauses. A text that has more is kept unread.
LIGHT = 200  # Characters. A longer text says more than a footprint does.

_NO_DIGITS = bytes.maketrans(b"123456789", b"0" * 9)
_NODS = frozenset("👍👌🙏✅。？！，…\ufe0f")


class Verdict(NamedTuple):
    tier: str  # full, footprint or skip
    reasons: tuple[str, ...]


class _Tally(NamedTuple):
    first: dict[str, str]  # The first word of each kind.
    technical: int
    shop: int
    unknown: float  # Words in no list. Two Chinese characters count as one.


def judge(text: str) -> Verdict:
    """The tier of any text, with the evidence for it. The time that it takes is linear in the length, or less."""
    clauses: list[tuple[Clause, _Tally]] = []
    seen: set[bytes] = set()
    unread = CLOSE_READING
    for piece in pieces(text):
        shape = piece.encode(errors="replace").translate(_NO_DIGITS)  # The lines of a log differ in their numbers.
        if shape in seen:
            continue
        seen.add(shape)
        if (unread := unread - len(piece)) < 0:
            return Verdict("full", ("unsure: too long to read closely",))
        clause = read(piece)
        tally = _tally(clause.words)
        if reason := _personal(clause, tally):
            return Verdict("full", (reason,))
        clauses.append((clause, tally))
    if not any(word.kind != "number" for clause, _ in clauses for word in clause.words):
        return _wordless(text)
    return _weigh(clauses, len(text))


def _tally(words: list[Word]) -> _Tally:
    kinds = [word.kind for word in words]
    first = {kind: text.replace("_", " ") if kind != "technical" else text[:40] for text, kind in reversed(words)}
    unknown = kinds.count("unknown") + kinds.count("character") / 2
    return _Tally(first, kinds.count("technical"), kinds.count("shop"), unknown)


def _wordless(text: str) -> Verdict:
    """A menu choice, a sum or a nod is throwaway. A telephone number, a date or a weeping face is not."""
    signs = all(c.isascii() or c.isspace() or c in _NODS for c in set(text)) and ":(" not in text
    if signs and (sum(map(text.count, "0123456789")) < 3 or "*" in text or " + " in text):
        return Verdict("skip", ("throwaway: no words",))
    return Verdict("full", ("unsure: no words",))


def _personal(clause: Clause, tally: _Tally) -> str | None:
    """What keeps the prompt in full, whatever its other clauses say."""
    first = tally.first
    if "personal" in first:
        return f"personal: {first['personal']}"
    if clause.form == "rule":
        return "personal: a standing instruction"
    if "foreign" in first:
        return "unsure: another language"
    if "self" in first:
        for at, word in enumerate(clause.words):
            owned = clause.words[at + 1 : at + 3] if word.text == "my" else []
            if owned and owned[0].kind in ("double", "unknown") and owned[-1].kind not in ("technical", "shop"):
                return f"personal: my {owned[0].text}"
    return None


def _weigh(clauses: list[tuple[Clause, _Tally]], length: int) -> Verdict:
    tallies = [tally for _, tally in clauses]
    term = next((tally.first["technical"] for tally in tallies if tally.technical), None)
    shop, unknown = sum(tally.shop for tally in tallies), sum(tally.unknown for tally in tallies)
    at_work = term is not None or (shop >= 2 and shop > unknown)
    trace = next((tally.first["footprint"] for tally in tallies if _is_trace(tally)), None)
    for clause, tally in clauses:
        # Beside a footprint, a clause about nobody is taken for more of the same.
        if trace and (_is_trace(tally) or tally.first.keys().isdisjoint(("self", "others", "double"))):
            continue
        if doubt := _doubt(clause, tally, at_work):
            return Verdict("full", (doubt,))
    if trace:
        return Verdict("footprint" if length <= LIGHT else "full", (f"footprint: {trace}",))
    term = term or next((tally.first["shop"] for tally in tallies if tally.shop and at_work), None)
    form = next((clause.form for clause, _ in clauses if clause.form != "statement"), "reply")
    return Verdict("skip", (f"technical: {term}" if term else f"throwaway: {form}", "nothing personal"))


def _is_trace(tally: _Tally) -> bool:
    cue = tally.first.get("footprint")
    if cue is None or "others" in tally.first:
        return False
    return not tally.technical or "learning" in cue or cue in ("在学", "在研究", "looking into", "am studying")


def _doubt(clause: Clause, tally: _Tally, at_work: bool) -> str | None:
    """Why this clause may be about a life; None if it is accounted for. `at_work`: the prompt has technical talk."""
    first, technical, shop, unknown = tally
    if technical:
        return _doubt_of_technical(clause, tally)
    if "others" in first:
        return f"personal: {first['others']}"
    person = first.get("self")
    if "double" in first and not (at_work and shop > unknown and (shop >= 2 or not person)):
        return f"personal: {first['double']}"
    if "passing" in first and unknown <= 2 and (clause.form != "statement" or not (person or unknown > 1)):
        return None
    if "times" in first and (person or not (at_work and shop)):
        return f"personal: {first['times']}"
    if person:
        return None if at_work and shop >= max(1, unknown + (unknown > 0 and shop < 2)) else f"personal: {person}"
    if clause.form == "statement":
        return None if _is_shop_talk(clause, tally, at_work) else "unsure: neither technical nor throwaway"
    # A question about "you" is put to a person, and one that ends in 吗 has often dropped its 我.
    pointed = any(word.text in ("you", "your", "吗") for word in clause.words) and unknown > shop and not at_work
    return "unsure: not a general question" if pointed or unknown > 7 else None


def _doubt_of_technical(clause: Clause, tally: _Tally) -> str | None:
    """A technical word does not account for a clause that is mostly about something else."""
    first, technical, shop, unknown = tally
    strays = unknown + 2 * ("times" in first) + ("double" in first) + 2 * ("others" in first)
    if person := first.get("self") or first.get("others"):
        outweighed = strays > technical + shop / 2 if strays >= 3 else strays >= 2 and strays > technical + shop
        return f"personal: {person}" if outweighed else None
    if clause.form == "statement" and not clause.coded and strays > 2 * technical + shop + 1:
        return "unsure: mostly not technical"
    return None


def _is_shop_talk(clause: Clause, tally: _Tally, at_work: bool) -> bool:
    """Whether a statement about nobody is a bare reply or order, or goes with the technical talk around it."""
    if not at_work:
        order = clause.words[0].kind == "shop" if tally.shop else "number" not in tally.first or len(clause.words) < 3
        return order and not tally.unknown
    if tally.shop < 2:
        return not tally.unknown or (tally.shop == 1 and tally.unknown <= 1 and not clause.named)
    return tally.shop * 2 >= tally.unknown
