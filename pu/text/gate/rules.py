"""The capture gate: whether a prompt is worth keeping when nobody asked for it to be kept.

A miss loses the words for ever. So a prompt is skipped only when every clause in it is accounted for as technical or
throwaway, and one clause that is not keeps the whole.
"""

from itertools import pairwise, takewhile
from typing import NamedTuple

from pu.text.gate import english
from pu.text.gate.clauses import Clause, Word, is_studied, pieces, read

CLOSE_READING = 100_000  # Characters of distinct clauses. A text that has more is kept unread.
LIGHT = 200  # Characters. A longer text says more than a footprint does.

_NO_DIGITS = bytes.maketrans(b"123456789", b"0" * 9)
_NODS = frozenset("👍👌🙏✅。？！，…\ufe0f")
_TALK = frozenset(english.TALK.split())
_POINTERS = frozenset(english.POINTERS.split())
_TASTES = frozenset(english.TASTES.split())
_LOOKUPS = frozenset(english.LOOKUPS.split()) | {"近义词", "同义词", "反义词"}
_PICKS = ("one", "approach", "first", "second", "earlier", "previous")
_GOING_ON = ("it", "and", "then", "which", "instead", "但是", "所以", "然后", "就", "它", "不")
_VERDICTS = (["that", "is"], ["that", "looks"], ["that", "seems"], ["this", "looks"], ["this", "seems"])
_UNITS = ("week", "weeks", "month", "months", "year", "years")
_OF_RECORD = (*_UNITS, "live", "lived", "die", "died")
_WORK = ("technical", "shop")


class Verdict(NamedTuple):
    tier: str  # full, footprint or skip
    reasons: tuple[str, ...]


class _Tally(NamedTuple):
    first: dict[str, str]  # The first word of each kind.
    technical: int
    shop: int
    vague: int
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
        clause = _in_context(read(piece))
        tally = _tally(clause.words)
        if reason := _personal(clause, tally):
            return Verdict("full", (reason,))
        clauses.append((clause, tally))
    if not any(word.kind != "number" and word.text != "of" for clause, _ in clauses for word in clause.words):
        return _wordless(text)
    return _weigh(clauses, len(text))


def _in_context(clause: Clause) -> Clause:
    """The clause without what a neighbour turns to the work: "a birthday field", "by month", "can we rename it"."""
    words = clause.words.copy()
    for at, (word, after) in enumerate(pairwise(clause.words)):
        if word.kind == "personal":
            label = after.text in ("field", "column", "variable", "字段") and "_" not in word.text
            taste = word.text in _TASTES and after.text in ("this", "that", "these", "the", "how")
            move = word.text.endswith(("moved_to", "moving_to")) and after.kind == "technical"
            if label or move or (taste and _is_work(words[at + 2 : at + 10])):
                words[at] = Word(word.text, "plain" if label else "talk")
        elif word.text in ("by", "per") and after.text in (*_UNITS, "day", "date", "age"):
            if not any(other.kind == "self" for other in words) or any(other.kind in _WORK for other in words):
                words[at + 1] = Word(after.text, "vague")
        elif word.text == "we" and at == 1 and words[0].text in ("can", "could"):
            if after.kind in (*_WORK, "errand") and not clause.named:
                words[at] = Word(word.text, "plain")
    if clause.form == "question" and _is_of_record(clause):
        words = [Word(word.text, "unknown") if word.text in _OF_RECORD else word for word in words]
    if _is_looked_up(words):
        words = [Word(word.text, "passing" if word.text in _LOOKUPS else "plain") for word in words]
    return clause._replace(words=words)


def _is_of_record(clause: Clause) -> bool:
    """Whether a question asks for a count or a date in the public record: "when did Beethoven die"."""
    texts = [word.text for word in clause.words]
    if any(word.kind in ("self", "others") or word.text in ("you", "your") for word in clause.words):
        return False
    return texts[0] in ("how_many", "when", "who") and (clause.named or texts[-3:-1] == ["in", "a"])


def _is_looked_up(words: list[Word]) -> bool:
    """Whether it asks about a single word, and so does not use it: "synonym for sad", "高兴的近义词"."""
    rest = [word.text for word in words if word.kind != "plain" and word.text != "what_is"]
    return len(rest) == 2 and not _LOOKUPS.isdisjoint(rest)


def _is_work(words: list[Word]) -> bool:
    kinds = {word.kind for word in words}
    return kinds <= {*_WORK, "vague", "plain"} and any(word.kind in _WORK or word.text in _PICKS for word in words)


def _tally(words: list[Word]) -> _Tally:
    kinds = [word.kind for word in words]
    first = {kind: text.replace("_", " ") if kind != "technical" else text[:40] for text, kind in reversed(words)}
    unknown = kinds.count("unknown") + kinds.count("character") / 2
    return _Tally(first, kinds.count("technical"), kinds.count("shop"), kinds.count("vague"), unknown)


def _wordless(text: str) -> Verdict:
    """A menu choice, a sum or a nod is throwaway. A telephone number, a date or a weeping face is not."""
    text = text.replace("% of", "*")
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
    for at, word in enumerate(clause.words if "self" in first else ()):
        if word.text == "my" and _is_belonging(clause.words[at + 1 : at + 4], coded=clause.coded):
            return f"personal: my {clause.words[at + 1].text}"
    return None


def _is_belonging(words: list[Word], *, coded: bool) -> bool:
    """Whether the run of nouns after "my" is part of a life: "my driving test" is, and "my lmer model" is not."""
    nouns = [word.kind for word in takewhile(lambda word: word.kind != "plain", words)]
    if not nouns or any(kind in _WORK for kind in nouns):
        return False
    return nouns[0] in ("double", "life") or (nouns[0] == "unknown" and not coded and "vague" not in nouns)


def _weigh(clauses: list[tuple[Clause, _Tally]], length: int) -> Verdict:
    tallies = [tally for _, tally in clauses]
    term = next((tally.first["technical"] for tally in tallies if tally.technical), None)
    at_work = any(tally.technical or tally.shop for tally in tallies)
    trace = next((tally.first["footprint"] for tally in tallies if _is_trace(tally)), None)
    for clause, tally in clauses:
        if not clause.words:
            continue
        # Beside a footprint, a clause about nobody is taken for more of the same.
        if trace and (_is_trace(tally) or tally.first.keys().isdisjoint(("self", "others", "double", "life"))):
            continue
        if doubt := _doubt(clause, tally, at_work):
            return Verdict("full", (doubt,))
    if trace:
        return Verdict("footprint" if length <= LIGHT else "full", (f"footprint: {trace}",))
    term = term or next((tally.first["shop"] for tally in tallies if tally.shop), None)
    form = next((clause.form for clause, _ in clauses if clause.form in ("question", "errand")), "reply")
    return Verdict("skip", (f"technical: {term}" if term else f"throwaway: {form}", "nothing personal"))


def _is_trace(tally: _Tally) -> bool:
    cue = tally.first.get("footprint")
    if cue is None or "others" in tally.first:
        return False
    return not tally.technical or "learning" in cue or cue in ("在学", "在研究", "looking into", "am studying")


def _signs(clause: Clause) -> int:
    """How many of its words hint at a life."""
    return sum(word.kind in ("double", "life", "times") for word in clause.words)


def _doubt(clause: Clause, tally: _Tally, at_work: bool) -> str | None:
    """Why this clause may be about a life; None if it is accounted for. `at_work`: the prompt has technical talk."""
    first = tally.first
    if clause.form == "message":
        # The label alone proves nothing: "Warning: long rant ahead".
        signs = _signs(clause)
        work = 2 * tally.technical + tally.shop + tally.vague / 2 - signs
        return None if work >= 2 or not (tally.unknown or signs) else "unsure: mostly not technical"
    if at_work and [word.text for word in clause.words[:-1]] in (["got"], ["but", "got"]) and "number" in first:
        return None  # "Expected 4, got 5".
    if tally.technical:
        return _doubt_of_technical(clause, tally)
    if "others" in first:
        return f"personal: {first['others']}"
    person = first.get("self") or (clause.words[0].text if clause.form == "story" else None)
    request = clause.form in ("question", "errand")
    brief = tally.unknown <= 2 if request else tally.unknown <= 1 and not person
    if "passing" in first and brief and ("double" not in first or len(clause.words) == 2):
        return None
    if cue := _sign_of_life(clause, tally, at_work, general=request and not person):
        return f"personal: {cue}"
    if person:
        return None if _is_own_work(clause, tally, at_work) else f"personal: {person}"
    if not request:
        general = _is_about_a_thing(clause, tally, at_work) or _is_topic(clause, tally)
        return None if general else "unsure: neither technical nor throwaway"
    # A question about "you" is put to a person, and one in 吗 that opens with no subject has often dropped its 我.
    texts = [word.text for word in clause.words]
    subject = clause.words[0].kind == "character" and not {"是", "会"}.isdisjoint(texts[1:5])
    pointed = (
        ("you" in texts or "your" in texts or ("吗" in texts and not subject)) and not at_work and tally.unknown > 0
    )
    return "unsure: not a general question" if pointed or tally.unknown > 7 else None


def _sign_of_life(clause: Clause, tally: _Tally, at_work: bool, *, general: bool) -> str | None:
    """A word of everyday life, or a time, that the words of work do not drown. `general`: a request about nobody."""
    first = tally.first
    texts = [word.text for word in clause.words]
    if general and not any(text in ("you", "your") or text.endswith("_i") for text in texts):
        cue = first.get("double") or (None if tally.shop else first.get("times"))
    else:
        cue = first.get("double") or first.get("life") or first.get("times")
    signs = _signs(clause)
    if at_work and clause.form != "story" and first.keys().isdisjoint(("self", "times")):
        behaviour = tally.shop >= signs + (tally.unknown > 0) and not clause.past
        if behaviour or (tally.vague and not tally.unknown and "life" not in first and "was" not in texts):
            return None
    return cue if tally.shop <= signs + ("self" in first and tally.unknown > 0) else None


def _is_own_work(clause: Clause, tally: _Tally, at_work: bool) -> bool:
    """Whether "I", said or dropped, is at the keyboard: handling the things of work, or steering the conversation."""
    texts = {word.text for word in clause.words}
    if tally.unknown and tally.shop < 2 and not texts.isdisjoint(("will", "should")):
        return False  # A plan or a choice, with too little to say that it is about the work.
    if tally.shop + tally.vague == 1 and "a" in texts and not texts.isdisjoint(("need", "want")):
        return False  # "I need a reset" may well be a figure of speech.
    talk = "talk" in tally.first or not texts.isdisjoint(_TALK)
    pointing = "talk" in tally.first or not texts.isdisjoint(_POINTERS)
    if tally.shop and not (clause.named and tally.shop < 2):
        support = tally.shop + tally.vague / 2
        return tally.unknown <= (support + 1 if talk else support - (tally.shop + tally.vague < 2))
    if at_work and talk and not clause.named:
        return tally.unknown <= tally.vague + pointing - (tally.vague < 2)
    if tally.unknown:
        return False
    return pointing if talk else at_work and tally.vague + pointing > 1 and "was" not in texts


def _is_about_a_thing(clause: Clause, tally: _Tally, at_work: bool) -> bool:
    """Whether a statement about nobody is a bare reply, or tells how something behaves."""
    opening = [word.text for word in clause.words[:2]]
    if tally.shop:
        if opening in (["it", "is"], ["that", "is"]) and len(clause.words) == 3:
            return False  # "It's terminal".
        return tally.unknown + clause.named <= 2 * tally.shop + tally.vague
    if opening[0] in ("nothing", "everything") and len(opening) > 1 and not at_work:
        return False
    if opening[0] in ("it", "you", "你", "that", "this", "now") and not tally.unknown:
        return True
    if opening in _VERDICTS and tally.unknown == 1 and len(clause.words) == 3 and not clause.named:
        return True  # A verdict on the answer just given. "It is" may be about anything.
    judged = any(word.text in ("is", "are") for word in clause.words)
    if at_work and not clause.named:
        # "It stalls" goes on about the thing before it; "it is benign" may be about anything.
        goes_on = opening[0] in _GOING_ON and not judged
        return tally.unknown <= (tally.vague / 2 if clause.past else tally.vague + goes_on + (tally.vague > 1))
    if tally.vague:
        # News of a life is in the past tense or passes judgement: "the test went well", "class is awful".
        return not (clause.past or clause.named or (judged and tally.vague < 2)) and tally.unknown < tally.vague
    return not tally.unknown and (at_work or "number" not in tally.first or len(clause.words) < 3)


def _is_topic(clause: Clause, tally: _Tally) -> bool:
    """Whether a statement about nobody is a question put as to a search engine: "atomic mass of helium"."""
    if clause.past or tally.unknown > 4 or _signs(clause):
        return False
    texts = [word.text for word in clause.words]
    arithmetic = not tally.unknown and "number" in tally.first and ("plus" in texts[1:-1] or "minus" in texts[1:-1])
    return arithmetic or "passing" in tally.first or is_studied(clause.words)


def _doubt_of_technical(clause: Clause, tally: _Tally) -> str | None:
    """A technical word does not account for a clause that is mostly about something else."""
    first, technical, unknown = tally.first, tally.technical, tally.unknown
    shop = tally.shop + tally.vague
    life = sum(word.kind in ("double", "life", "footprint") for word in clause.words)
    strays = unknown + 2 * ("times" in first) + 1.5 * life + 2 * ("others" in first)
    dropped = clause.words[0].text if clause.form == "story" and life and not clause.coded else None
    if person := first.get("self") or first.get("others") or dropped:
        if strays == unknown:
            return f"personal: {person}" if unknown > 2 * technical + shop else None
        outweighed = strays > technical + shop / 2 if strays >= 3 else strays >= 2 and strays > technical + shop
        return f"personal: {person}" if outweighed else None
    if clause.form in ("statement", "story") and not clause.coded and strays > 2 * technical + shop + 2:
        return "unsure: mostly not technical"
    return None
