"""Cuts a prompt into clauses for the capture gate, and reads each: its words, its form, and any code in it."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
from typing import TYPE_CHECKING, Literal

from pu.text.gate.word_kinds import ERRAND_VERBS, GRAMMAR, Word, chinese_words, english_words, has_personal_pronoun

if TYPE_CHECKING:
    from pu.text.gate.word_kinds import WordKind

    Form = Literal[
        "question",
        "errand",  # "Rename the column".
        "standing_instruction",  # "Always answer briefly".
        "dropped_subject",  # "Got the keys".
        "program_message",  # "TypeError: invalid operand".
        "statement",
    ]

# A long text is cut a block at a time. A block runs on by up to _BLOCK_OVERRUN characters, to end a line or a word.
_BLOCK = 65536
_BLOCK_OVERRUN = 4096
_CLAUSE_ENDS = (
    *(". ", "! ", "; ", ", ", " - ", " but ", " because ", " so ", " btw ", " and honestly ", " anyway ", "\r"),
    *"。！；：，—…",
)
_SUBJECTS = ("I ", "I'", "I’", "i ", "we ")  # "And" ends a clause only before one of these.
_MESSAGE_LABELS = tuple(GRAMMAR["message labels"])
_MOST_LABEL_WORDS = 3

_WORDS_SEARCHED_FOR_NAMES = 50
_SHORTEST_PAST_IN_ED = 5  # Letters, which leaves out "need" and "bed".
_NO_WORD = Word("", "neutral")

_CODE_SIGNS = ("`", "()", "=>", "->", "::", "==", " = ", "{", "}", "</", "/>", "&&", "||", "];", ");", "\\", "#include")
_ERRNO_NAMES = ("ECONN", "EADDR", "EACCES", "EPERM", "ETIMEDOUT")
_SHORTEST_CAMEL_CASE = 8  # Letters, which leaves out brands such as YouTube.
_LONGEST_SHORT_FLAG = 3  # Characters, as in -rf.


class Clause:
    """One clause of a prompt, with the kinds of its words counted."""

    __slots__ = ("first", "form", "has_code", "has_name", "is_past", "kinds", "texts", "words")

    def __init__(self, words: list[Word], form: Form, *, has_name: bool, has_code: bool, is_past: bool) -> None:
        self.form = form
        self.has_name = has_name  # It has a capitalised word that is in no list.
        self.has_code = has_code  # Something in it is written as only code is.
        self.is_past = is_past  # It tells what happened, rather than how something behaves.
        self.words = words
        self.texts = [word.text for word in words]
        self.kinds = [word.kind for word in words]
        # The first word of each kind that the clause has.
        self.first: dict[WordKind, str] = {word.kind: word.text for word in reversed(words)}

    def with_words(self, words: list[Word]) -> Clause:
        return Clause(words, self.form, has_name=self.has_name, has_code=self.has_code, is_past=self.is_past)

    def has(self, *kinds: WordKind) -> bool:
        """Whether it has a word of any of these kinds."""
        return not self.first.keys().isdisjoint(kinds)

    def says(self, *texts: str) -> bool:
        """Whether it has any of these words."""
        return any(map(self.texts.__contains__, texts))

    def count(self, *kinds: WordKind) -> int:
        return sum(map(self.kinds.count, kinds))

    @property
    def unknown(self) -> float:
        """How many of its words are in no list. Two Chinese characters count as one word."""
        return self.kinds.count("unknown") + self.kinds.count("unknown_character") / 2


def split_clauses(text: str) -> Iterator[str]:
    """The text's clauses. They are cut a block at a time, so a caller who stops early does not pay for the rest."""
    start = 0
    while start < len(text):
        end = _block_end(text, start)
        for line in _lines(text[start:end]):
            if line.isascii() and ": " not in line:
                yield line
            else:
                yield from filter(None, map(str.strip, _split_line(line)))
        start = end


def _block_end(text: str, start: int) -> int:
    earliest = start + _BLOCK
    for separator in ("\n", " "):
        at = text.find(separator, earliest, earliest + _BLOCK_OVERRUN)
        if at >= 0:
            return at + 1
    return earliest


def _lines(block: str) -> Iterator[str]:
    """The block cut at line breaks and at the ends of clauses. A question keeps its question mark."""
    block = block.replace("? ", "?\n").replace("？", "?\n")
    for subject in _SUBJECTS:
        block = block.replace(" and " + subject, "\n" + subject)
    for end in _CLAUSE_ENDS:
        block = block.replace(end, "\n")
    return filter(None, map(str.strip, block.split("\n")))


def _split_line(line: str) -> Iterator[str]:
    """The line cut at ASCII stops typed straight after Chinese, and at colons, except in a program's message."""
    if not line.isascii():
        line = "".join(
            f"{char}\n" if char in ",;!?" and _is_han(before) else char for before, char in pairwise(" " + line)
        )
    for part in line.split("\n"):
        if _is_program_message(part):
            yield part
        else:
            yield from part.split(": ")


def _is_program_message(text: str) -> bool:
    """Whether it is a label such as "error[E0382]" and a colon, and speaks of no person."""
    label, colon, _ = text.partition(": ")
    if not colon or not text.isascii():
        return False
    label = label.partition("[")[0].lower()
    is_label = label.count(" ") < _MOST_LABEL_WORDS and label.endswith(_MESSAGE_LABELS)
    return is_label and not has_personal_pronoun(text)


def _is_han(char: str) -> bool:
    return "\u3400" <= char <= "\u9fff"


def read_clause(text: str) -> Clause:
    """Its Chinese words come first, then its English ones, then any code as one technical word."""
    latin, han = (text, "") if text.isascii() else _split_scripts(text)
    words = [*chinese_words(han), *english_words(latin)]
    form: Form = "program_message"
    if not _is_program_message(text):
        form = _form(words, question_mark=text.endswith("?"), chinese=bool(han))
    has_name = any(word.kind == "unknown" and word.text.title() in latin for word in words[:_WORDS_SEARCHED_FOR_NAMES])
    passes_judgement = han.endswith("了") and "太" in han[-4:]  # The 了 of 太小了, "too small", marks no past.
    is_past = not passes_judgement and any(map(_is_past, words))
    if code := _first_code(latin):
        words.append(Word(code, "technical"))
    return Clause(words, form, has_name=has_name, has_code=bool(code), is_past=is_past)


def _split_scripts(text: str) -> tuple[str, str]:
    """The text without its Chinese, and its Chinese alone. The mark that opens a title, 《, counts as Chinese."""
    han = "".join(char if _is_han(char) or char == "《" else " " for char in text)
    latin = "".join(
        char if in_han == " " and (char.isascii() or char.isalpha() or char == "’") else " "
        for char, in_han in zip(text, han, strict=True)
    )
    return latin, han.strip()


def _is_past(word: Word) -> bool:
    text = word.text
    return text in GRAMMAR["past"] or text == "了" or (text.endswith("ed") and len(text) >= _SHORTEST_PAST_IN_ED)


def _form(words: list[Word], *, question_mark: bool, chinese: bool) -> Form:
    start = 0
    while start < len(words) and words[start].text in GRAMMAR["interjections"]:
        start += 1
    body = words[start:]
    opener = body[0] if body else _NO_WORD
    second = body[1] if len(body) > 1 else _NO_WORD

    if opener.text in ("always", "never") and len(words) > 2:
        return "standing_instruction"
    # In English without a question mark, only the opening can make a question.
    may_ask = words if chinese or question_mark else [opener]
    if any(word.kind == "question_phrase" for word in may_ask) or _opens_question(opener, second, question_mark):
        return "question"
    if chinese:
        return "errand" if _is_chinese_errand(words, opener) else "statement"
    if len(body) == 1 and opener.kind == "neutral" and opener.text not in GRAMMAR["past"]:
        return "statement"  # "Interesting" and "agreed" are replies.
    if _has_dropped_subject(opener, second):
        return "dropped_subject"
    return "errand" if _is_english_errand(body, opener, second) else "statement"


def _opens_question(opener: Word, second: Word, question_mark: bool) -> bool:
    if opener.text in GRAMMAR["question openers"]:
        return True
    if question_mark:
        return opener.text in GRAMMAR["auxiliaries"]
    # "Did laundry" and "was awful" have dropped their subject, and "do not" gives an order.
    return opener.text in GRAMMAR["present auxiliaries"] and second.text != "not"


def _is_chinese_errand(words: list[Word], opener: Word) -> bool:
    kinds = {word.kind for word in words}
    if "errand" in kinds or opener.text in GRAMMAR["chinese errand openers"]:
        return True
    asks_for_degree = words[-1].text in ("一点", "一些") and kinds.isdisjoint(("first_person", "everyday"))
    # A verb that is in no list is known by the 一下 between it and its object: 补充一下边界情况.
    opens_with_verb = any(word.text == "一下" for word in words[1:-1][:2])
    return asks_for_degree or (opens_with_verb and not kinds.isdisjoint(("work_word", "ambiguous_work")))


def _has_dropped_subject(opener: Word, second: Word) -> bool:
    """Whether it opens with a verb in -ing or in the past: "moving house", "got the keys", "did not sleep"."""
    is_ongoing = opener.text.endswith("ing") and not opener.text.endswith(("thing", "tring", "bring"))
    return is_ongoing or _is_past(opener) or f"{opener.text}_{second.text}" in GRAMMAR["past"]


def _is_english_errand(body: list[Word], opener: Word, second: Word) -> bool:
    if opener.text in ERRAND_VERBS:
        return True
    # A verb that is in no list is known by its object: "round the corners".
    may_be_verb = opener.kind in ("work_word", "ambiguous_work", "unknown") and not opener.text.endswith("s")
    if may_be_verb and second.text in GRAMMAR["object openers"]:
        return True
    asks_for_degree = len(body) == 2 and (opener.text in ("more", "less") or opener.text.endswith("lier"))
    asks_for_conversion = len(body) == 4 and opener.kind == "number" and body[2].text == "to"  # "5 miles to km".
    return asks_for_degree or asks_for_conversion


def _first_code(latin: str) -> str:
    """The first thing in the text that is written as only code is, or the empty string."""
    for sign in _CODE_SIGNS:
        if sign in latin:
            return sign
    for chunk in latin.split():
        chunk = chunk.strip("\"'.,:;!?()")
        is_code = _is_code_name(chunk) if chunk.isalpha() else _is_code_with_symbols(chunk)
        if is_code:
            return chunk
    return ""


def _is_code_name(letters: str) -> bool:
    """Whether a run of letters is an errno name or is in camel case, as a surname such as McDonald is not."""
    if letters.startswith(_ERRNO_NAMES):
        return True
    if len(letters) < _SHORTEST_CAMEL_CASE or letters.startswith(("Mc", "Mac")):
        return False
    has_inner_capital = letters[2:] != letters[2:].lower()
    return has_inner_capital and not letters[-2:].isupper()


def _is_code_with_symbols(chunk: str) -> bool:
    """Whether it is a flag, a call, a file, a host and port, a power such as x^2, or a name in snake case."""
    if "@" in chunk or chunk.startswith("http"):
        return False  # Addresses of mail and of the web are as common outside work.
    stem, _, suffix = chunk.partition(":")[0].rpartition(".")
    base, _, exponent = chunk.partition("^")
    is_dashed_word = chunk.startswith("-") and chunk.lstrip("-")[:1].isalpha()
    is_flag = is_dashed_word and (chunk.startswith("--") or len(chunk) <= _LONGEST_SHORT_FLAG)
    # The closing bracket has been stripped, so "friend(s)" ends in "(s".
    is_call = "(" in chunk and chunk.partition("(")[0].replace(".", "").isidentifier() and not chunk.endswith("(s")
    is_file = (stem != "" and suffix in GRAMMAR["file suffixes"]) or chunk.startswith(("./", "~/"))
    is_host_and_port = ":" in chunk and stem.count(".") == 2 and stem.replace(".", "").isdigit()
    is_power = base[-1:].isalnum() and exponent[:1].isalnum()
    return is_flag or is_call or is_file or is_host_and_port or is_power or "_" in chunk.strip("_")
