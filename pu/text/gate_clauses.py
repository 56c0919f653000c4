"""Cuts a prompt into clauses, and names the kind of each word in them, for the capture gate."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from pu.text import gate_computing, gate_english

LONGEST = 5  # Words in an English phrase, or characters in a Chinese word.

_ENDS = (
    ". ",
    "! ",
    "; ",
    ": ",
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
_CONTRACTIONS = (
    *(("’", "'"), ("can't", "can not"), ("won't", "will not"), ("n't", " not"), ("'m", " am"), ("'ve", " have")),
    *(("'ll", " will"), ("'re", " are"), ("'d", " would"), ("let's", "let us"), ("it's", "it is"), ("'s", "")),
)
_UNMARKED = {"im": "i am", "ive": "i have", "dont": "do not", "cant": "can not", "doesnt": "does not", "u": "you"}
_UNMARKED |= {"didnt": "did not", "isnt": "is not", "wont": "will not", "whats": "what is", "thats": "that is"}
_SPACED = str.maketrans(dict.fromkeys("!\"#$%&'()*+,-./:;<=>?@[\\]^`{|}~", " "))
_SIGNS = ("`", "()", "=>", "->", "::", "==", " = ", "{", "}", "</", "/>", "&&", "||", "];", ");", "\\", "#include")
_SUFFIXES = frozenset(gate_computing.SUFFIXES.split())
_ADVERBS = frozenset(gate_english.ADVERBS.split())
_QUESTION = frozenset(gate_english.QUESTION.split())
_AUXILIARY = frozenset(gate_english.AUXILIARY.split())
_INTERJECTIONS = frozenset(gate_english.INTERJECTIONS.split())
_ERRAND = frozenset(gate_english.ERRAND.split())


class Word(NamedTuple):
    text: str
    kind: str  # The name of its list in lower case, or "unknown", "character" (an unknown Chinese one) or "number".


class Clause(NamedTuple):
    words: list[Word]
    form: str  # question, errand, rule ("Always answer briefly") or statement
    named: bool  # Whether it has a capitalised word that is in no list.
    coded: bool  # Whether something in it is written as only code is.


def _kinds(module: object, names: str) -> dict[str, str]:
    """Each listed word's kind. A word in two lists takes the later."""
    kinds: dict[str, str] = {}
    for name in names.split():
        kinds.update(dict.fromkeys(getattr(module, name.upper()).split(), name))
    return kinds


_ENGLISH = (
    _kinds(gate_english, "foreign errand")
    | _kinds(gate_computing, "shop technical")
    | _kinds(gate_english, "plain asking passing times self others double footprint personal")
)


@cache
def _chinese() -> dict[str, str]:
    from pu.text import gate_chinese

    return _kinds(
        gate_chinese, "shop technical plain errand asking passing times self others double footprint personal"
    )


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
        yield from filter(None, map(str.strip, block.split("\n")))
        start = stop


def read(piece: str) -> Clause:
    latin, han = (piece, "") if piece.isascii() else _by_script(piece)
    words = [*_chinese_words(han), *_english_words(latin)]
    form = _form(words, asked=piece.endswith("?"), chinese=bool(han))
    named = any(word.kind == "unknown" and word.text.title() in latin for word in words[:50])
    code = _code(latin)
    return Clause([*words, Word(code, "technical")] if code else words, form, named, bool(code))


def _form(words: list[Word], *, asked: bool, chinese: bool) -> str:
    opener = next((word for word in words if word.text not in _INTERJECTIONS), Word("", "plain"))
    kinds = {word.kind for word in words} if chinese or asked else {opener.kind}
    if opener.text in ("always", "never") and len(words) > 2:
        return "rule"
    if "asking" in kinds or opener.text in _QUESTION or (opener.text in _AUXILIARY and (asked or opener.text == "is")):
        return "question"
    return "errand" if opener.text in _ERRAND or (chinese and "errand" in kinds) else "statement"


def _by_script(piece: str) -> tuple[str, str]:
    """The piece without its Chinese, and its Chinese alone."""
    han = "".join(c if "\u3400" <= c <= "\u9fff" or c == "《" else " " for c in piece)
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
            if humped and (chunk[0].islower() or not chunk.startswith(("Mc", "Mac"))):
                return chunk
        elif "@" not in chunk and not chunk.startswith("http"):
            stem, _, suffix = chunk.partition(":")[0].rpartition(".")
            flag = chunk.startswith("-") and chunk.lstrip("-")[:1].isalpha() and (chunk[1] == "-" or len(chunk) < 4)
            call = chunk.partition("(")[0].replace(".", "").isidentifier() and "(" in chunk and chunk[-2:] != "(s"
            if flag or call or (stem and suffix in _SUFFIXES) or "_" in chunk.strip("_") or chunk[:2] in ("./", "~/"):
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
    for ending in ("s", "es", "ed", "ing", "ly", "er"):
        stem = word.removesuffix(ending)
        if stem != word and len(stem) > 2:
            for form in (stem, stem + "e", stem[:-1] if stem[-1] == stem[-2] else stem):
                kind = _ENGLISH.get(form)
                if kind and kind not in ("foreign", "self", "others") and (ending != "er" or kind == "shop"):
                    return kind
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
