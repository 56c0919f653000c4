"""Reads a language's rules and word lists. english_rules.txt opens with a description of the notation.

Only the anchors are read when a file is loaded. A rule is parsed when its anchor is first seen in a text.
"""

from functools import cache

from pu.model.package_data import read_text, read_word_lists

ANCHOR = "@"
MOST_REPEATS = {"english": 4, "chinese": 10}  # Words, or Chinese characters.
PUNCTUATION = (",", ".", "$", "...")
_DEFINITIONS = "definitions"


class Element:
    """One step of a pattern: a choice of phrases, references and concepts, with its marks."""

    def __init__(self, written: str, grammar: "Grammar") -> None:
        *self.labels, body = written.split("=")
        self.is_anchor = body.startswith(ANCHOR)
        self.test = body[0] if body[0] in "!&~%" else ""
        self.is_optional = body[-1] in "?*"
        self.most = grammar.most_repeats if body[-1] in "+*" else 1
        self.phrases: set[str] = set()
        self.references: list[str] = []
        self.symbol = body.strip("@!&~%?*+")
        for choice in self.symbol.split("|"):
            if choice.startswith("{"):
                self.references.append(choice.replace("_", " "))
            elif not choice.startswith("<"):
                self.phrases.add(choice)
            elif choice[1:-1] in grammar.lists:
                self.phrases.update(grammar.lists[choice[1:-1]])
            else:
                self.references.append(choice[1:-1])
        self.openings = {opening(phrase) for phrase in self.phrases}
        self.is_literal = not self.references and self.symbol not in PUNCTUATION


class Rule:
    """A pattern, parted at its anchor."""

    def __init__(self, heading: str, written: str, grammar: "Grammar") -> None:
        self.heading = heading
        pattern = grammar.pattern(written)
        split = next(index for index, element in enumerate(pattern) if element.is_anchor)
        self.onward = pattern[split:]
        # The empty last step checks that no unwanted punctuation stands before the anchor.
        self.before = [*pattern[:split], grammar.element("&<any>")] if split else []
        last = pattern[split - 1]
        self.follows_punctuation = bool(split) and last.symbol in (",", ".") and not last.is_optional
        # A word of each of these sets must stand near the anchor, which is a quick way to rule most places out.
        self.required = [
            element.openings
            for element in pattern
            if element.is_literal and not (element.is_optional or element.is_anchor or element.test in ("!", "~", "%"))
        ]


def opening(phrase: str) -> str:
    """The first word of a phrase as a rule writes it, or its first Chinese character."""
    return phrase.partition("_")[0] if phrase[:1].isascii() else phrase[0]


class Grammar:
    def __init__(self, language: str) -> None:
        self.is_spaced = language == "english"
        self.most_repeats = MOST_REPEATS[language]
        self.lists = read_word_lists(__package__, f"{language}_words.txt")
        self.definitions: dict[str, list[str]] = {}
        self._written_rules: list[tuple[str, str]] = []  # The heading and the pattern of each.
        self.anchors: dict[str, list[int]] = {}  # For each phrase, the rules that it is the anchor of.
        self._rules: dict[int, Rule] = {}
        self._elements: dict[str, Element] = {}
        self._patterns: dict[str, list[Element]] = {}
        heading = ""
        for line in read_text(__package__, f"{language}_rules.txt").replace("\n    ", " ").splitlines():
            if line.startswith("["):
                heading = line[1:-1]
            elif line and not line.startswith("#"):
                self._add(heading, line)
        self.openings = {opening(phrase) for phrase in self.anchors}
        self.opening_pairs = {
            (first := opening(phrase), opening(phrase[len(first) :].lstrip("_"))) for phrase in self.anchors
        }

    def _add(self, heading: str, line: str) -> None:
        if heading == _DEFINITIONS:
            name, _, pattern = line.partition(": ")
            self.definitions.setdefault(name, []).append(pattern)
            return
        for choice in line.partition(ANCHOR)[2].partition(" ")[0].split("|"):
            for phrase in self.lists[choice[1:-1]] if choice.startswith("<") else [choice]:
                self.anchors.setdefault(phrase, []).append(len(self._written_rules))
        self._written_rules.append((heading, line))

    def rule(self, number: int) -> Rule:
        if number not in self._rules:
            self._rules[number] = Rule(*self._written_rules[number], self)
        return self._rules[number]

    def element(self, written: str) -> Element:
        if written not in self._elements:
            self._elements[written] = Element(written, self)
        return self._elements[written]

    def pattern(self, written: str) -> list[Element]:
        if written not in self._patterns:
            self._patterns[written] = [self.element(part) for part in written.split()]
        return self._patterns[written]


@cache
def load(language: str) -> Grammar:
    return Grammar(language)
