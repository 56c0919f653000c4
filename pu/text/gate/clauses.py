"""Cuts a prompt into clauses, and names the kind of each word in them, for the capture gate."""

from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from pu.text.gate import computing
from pu.text.gate import english as gate_english

LONGEST = 5  # Words in an English phrase, or characters in a Chinese word.

_ENDS = (
    ". ",
    "! ",
    "; ",
    ", ",
    " - ",
    " but ",
    " because ",
    " so ",
    " btw ",
    " and honestly ",
    " anyway ",
    "\r",
    *"。！；：，—…",
)
# What a program puts before the colon of a message.
_LABELS = ("error", "exception", "fatal", "panic", "warning", "warn", "failed", "denied", "bash", "zsh")
_CONTRACTIONS = (
    *(("’", "'"), ("can't", "can not"), ("won't", "will not"), ("n't", " not"), ("'m", " am"), ("'ve", " have")),
    *(("'ll", " will"), ("'re", " are"), ("'d", " would"), ("let's", "let us"), ("it's", "it is")),
    *(("that's", "that is"), ("'s", "")),
)
_UNMARKED = {"im": "i am", "ive": "i have", "dont": "do not", "cant": "can not", "doesnt": "does not", "u": "you"}
_UNMARKED |= {"didnt": "did not", "isnt": "is not", "wont": "will not", "whats": "what is", "thats": "that is"}
_SPACED = str.maketrans(dict.fromkeys("!\"#$%&'()*+,-./:;<=>?@[\\]^`{|}~", " "))
_SIGNS = ("`", "()", "=>", "->", "::", "==", " = ", "{", "}", "</", "/>", "&&", "||", "];", ");", "\\", "#include")
_SUFFIXES = frozenset(computing.SUFFIXES.split())
_ADVERBS = frozenset(gate_english.ADVERBS.split())
_QUESTION = frozenset(gate_english.QUESTION.split())
_AUXILIARY = frozenset(gate_english.AUXILIARY.split())
_INTERJECTIONS = frozenset(gate_english.INTERJECTIONS.split())
_ERRAND = frozenset(gate_english.ERRAND.split())
_PAST = frozenset(gate_english.PAST.split())
_PERSONS = frozenset(f"{gate_english.SELF} {gate_english.OTHERS} im ive".split())
_PRESENT = ("is", "are", "do", "does", "can")
_BIDDING = ("把", "帮我", "请", "麻烦", "求", "再", "用", "按", "别")
_OBJECTS = frozenset(("the", "this", "these", "those", "that", "it", "them", "all", "every", "each"))


class Word(NamedTuple):
    text: str
    kind: str  # The name of its list in lower case, or "unknown", "character" (an unknown Chinese one) or "number".


class Clause(NamedTuple):
    words: list[Word]
    form: str  # question, errand, rule ("Always answer briefly"), story ("Got the keys"), message or statement
    named: bool  # Whether it has a capitalised word that is in no list.
    coded: bool  # Whether something in it is written as only code is.
    past: bool  # Whether it tells what happened, rather than how something behaves.


def _kinds(module: object, names: str) -> dict[str, str]:
    """Each listed word's kind. A word in two lists takes the later."""
    kinds: dict[str, str] = {}
    for name in names.split():
        kinds.update(dict.fromkeys(getattr(module, name.upper()).split(), name))
    return kinds


_ENGLISH = (
    _kinds(gate_english, "foreign errand")
    | _kinds(computing, "shop vague technical")
    | _kinds(gate_english, "plain life asking passing times self others double footprint personal")
)


@cache
def _chinese() -> dict[str, str]:
    from pu.text.gate import chinese as gate_chinese

    names = "shop vague technical plain number talk life errand passing asking times self others double footprint"
    return _kinds(gate_chinese, names + " personal")


@cache
def _study() -> tuple[frozenset[str], list[str]]:
    from pu.text.gate import academic

    return frozenset(academic.ENGLISH.split()), academic.CHINESE.split()


def pieces(text: str) -> Iterator[str]:
    """The text's clauses, a block at a time, so that a caller who stops early does not pay for the rest."""
    start = 0
    while start < len(text):
        stop = start + 65536
        stop = text.find("\n", stop, stop + 4096) + 1 or text.find(" ", stop, stop + 4096) + 1 or stop
        block = text[start:stop].replace("? ", "?\n").replace("？", "?\n")
        for subject in ("I ", "I'", "I’", "i ", "we "):
            block = block.replace(" and " + subject, "\n" + subject)
        for end in _ENDS:
            block = block.replace(end, "\n")
        for line in filter(None, map(str.strip, block.split("\n"))):
            if line.isascii() and ": " not in line:
                yield line
            else:
                yield from filter(None, map(str.strip, _parts(line)))
        start = stop


def _parts(line: str) -> list[str]:
    """The line cut at its colons, unless it is a program's message, and at ASCII stops typed straight after Chinese."""
    if not line.isascii():
        line = "".join(f"{c}\n" if c in ",;!?" and _is_han(before) else c for before, c in pairwise(" " + line))
    return [part for cut in line.split("\n") for part in ([cut] if _is_message(cut) else cut.split(": "))]


def _is_message(piece: str) -> bool:
    label, colon, _ = piece.partition(": ")
    label = label.partition("[")[0].lower()
    if not (colon and piece.isascii() and label.count(" ") < 3 and label.endswith(_LABELS)):
        return False
    return _PERSONS.isdisjoint(piece.lower().translate(_SPACED).split())


def _is_han(character: str) -> bool:
    return "\u3400" <= character <= "\u9fff"


def read(piece: str) -> Clause:
    latin, han = (piece, "") if piece.isascii() else _by_script(piece)
    words = [*_chinese_words(han), *_english_words(latin)]
    form = "message" if _is_message(piece) else _form(words, asked=piece.endswith("?"), chinese=bool(han))
    named = any(word.kind == "unknown" and word.text.title() in latin for word in words[:50])
    code = _code(latin)
    past = any(map(_is_past, words)) and not (han.endswith("了") and "太" in han[-4:])  # 太小了 is a judgement.
    return Clause([*words, Word(code, "technical")] if code else words, form, named, bool(code), past)


def _form(words: list[Word], *, asked: bool, chinese: bool) -> str:
    start = next((at for at, word in enumerate(words) if word.text not in _INTERJECTIONS), len(words))
    opener, second = [*words[start : start + 2], Word("", "plain"), Word("", "plain")][:2]
    kinds = {word.kind for word in words} if chinese or asked else {opener.kind}
    if opener.text in ("always", "never") and len(words) > 2:
        return "rule"
    # Without a question mark, "did laundry" and "was awful" have dropped their subject, not turned it round.
    inverted = opener.text in _AUXILIARY and (asked or (opener.text in _PRESENT and second.text != "not"))
    if "asking" in kinds or opener.text in _QUESTION or opener.text in ("what_time", "what_day") or inverted:
        return "question"
    if chinese:
        degree = words[-1].text in ("一点", "一些") and "self" not in kinds and "life" not in kinds
        # A verb that is in no list is known by the 一下 between it and its object: 补充一下边界情况.
        verb = any(word.text == "一下" for word in words[1:-1][:2]) and not kinds.isdisjoint(("shop", "vague"))
        return "errand" if "errand" in kinds or opener.text in _BIDDING or degree or verb else "statement"
    ongoing = opener.text.endswith("ing") and not opener.text.endswith(("thing", "tring", "bring"))
    if opener.kind == "plain" and len(words) == start + 1 and opener.text not in _PAST:
        return "statement"  # "Interesting" and "agreed" have dropped nobody.
    if ongoing or _is_past(opener) or f"{opener.text}_{second.text}" in _PAST:
        return "story"
    # A verb that is in no list is known by its object: "round the corners".
    verb = opener.kind in ("shop", "vague", "unknown") and second.text in _OBJECTS and not opener.text.endswith("s")
    degree = len(words) == start + 2 and (opener.text in ("more", "less") or opener.text.endswith("lier"))
    conversion = opener.kind == "number" and len(words) == start + 4 and words[-2].text == "to"
    return "errand" if opener.text in _ERRAND or verb or degree or conversion else "statement"


def is_studied(words: list[Word]) -> bool:
    """Whether one of the words belongs to a reference book."""
    english, chinese = _study()
    texts = [word.text for word in words]
    forms = {*texts, *(text.removesuffix("s") for text in texts), *map("_".join, pairwise(texts))}
    joined = "".join(texts)
    return not english.isdisjoint(forms) or any(term in joined for term in chinese)


def _is_past(word: Word) -> bool:
    return word.text in _PAST or word.text == "了" or (word.text.endswith("ed") and len(word.text) > 4)


def _by_script(piece: str) -> tuple[str, str]:
    """The piece without its Chinese, and its Chinese alone."""
    han = "".join(c if _is_han(c) or c == "《" else " " for c in piece)
    latin = "".join(
        c if h == " " and (c.isascii() or c.isalpha() or c == "’") else " " for c, h in zip(piece, han, strict=True)
    )
    return latin, han.strip()


def _code(latin: str) -> str:
    """The first thing in it that is written as only code is."""
    for sign in _SIGNS:
        if sign in latin:
            return sign
    for chunk in latin.split():
        chunk = chunk.strip("\"'.,:;!?()")
        if chunk.isalpha():
            humped = chunk[2:] != chunk[2:].lower() and not chunk[-2:].isupper() and len(chunk) > 7
            if chunk.startswith(("ECONN", "EADDR", "EACCES", "EPERM", "ETIMEDOUT")):
                return chunk
            if humped and (chunk[0].islower() or not chunk.startswith(("Mc", "Mac"))):
                return chunk
        elif "@" not in chunk and not chunk.startswith("http"):
            stem, _, suffix = chunk.partition(":")[0].rpartition(".")
            flag = chunk.startswith("-") and chunk.lstrip("-")[:1].isalpha() and (chunk[1] == "-" or len(chunk) < 4)
            call = chunk.partition("(")[0].replace(".", "").isidentifier() and "(" in chunk and chunk[-2:] != "(s"
            file = (stem and suffix in _SUFFIXES) or chunk[:2] in ("./", "~/")
            address = stem.count(".") == 2 and stem.replace(".", "").isdigit() and ":" in chunk
            base, _, exponent = chunk.partition("^")
            power = base[-1:].isalnum() and exponent[:1].isalnum()
            if flag or call or address or file or power or "_" in chunk.strip("_"):
                return chunk
    return ""


def _english_words(latin: str) -> Iterator[Word]:
    lowered = latin.lower()
    if "'" in lowered or "’" in lowered:
        for short, full in _CONTRACTIONS:
            lowered = lowered.replace(short, full)
    spelt = " ".join([_UNMARKED.get(word, word) for word in lowered.translate(_SPACED).split()])
    words = [word for word in spelt.split() if word not in _ADVERBS and "_" not in word]
    at = 0
    while at < len(words):
        for size in range(min(LONGEST, len(words) - at), 0, -1):
            phrase = "_".join(words[at : at + size])
            if kind := _ENGLISH.get(phrase):
                break
        yield Word(phrase, kind or _inflected(phrase))
        at += size


def _inflected(word: str) -> str:
    if not word.isascii():
        return "foreign" if len(word) > 1 else "plain"
    if not word.isalpha():
        return "number"
    if word.endswith(("ies", "ied")) and (kind := _ENGLISH.get(word[:-3] + "y")) and kind not in ("foreign", "self"):
        return kind
    for ending in ("s", "es", "ed", "ing", "ly", "er"):
        stem = word.removesuffix(ending)
        if stem != word and len(stem) > 2:
            for form in (stem, stem + "e", stem[:-1] if stem[-1] == stem[-2] else stem):
                kind = _ENGLISH.get(form)
                if kind and kind not in ("foreign", "self", "others") and (ending != "er" or kind in ("shop", "vague")):
                    return kind
    # What is built on a word of work is often work too, but not surely: "unindent", "sortable".
    stems = {word.removeprefix(start) for start in ("re", "un", "pre", "auto", "sub", "multi")}
    if word.endswith("able"):
        stems |= {word[:-4], word[:-4] + "e"}
    if any(len(stem) > 3 and _ENGLISH.get(stem) in ("shop", "technical") for stem in stems):
        return "vague"
    return "technical" if word.endswith(("error", "exception")) and word != "terror" else "unknown"


def _chinese_words(han: str) -> Iterator[Word]:
    kinds = _chinese() if han else {}
    for run in han.split():
        covered = 0
        for at in range(len(run)):
            for size in range(min(LONGEST, len(run) - at), 0, -1):
                if kind := kinds.get(run[at : at + size]):
                    break
            # A personal word counts even when the word before it took its first character.
            if at >= covered or (kind == "personal" and at + size > covered):
                yield Word(run[at : at + size], kind or "character")
                covered = at + size
