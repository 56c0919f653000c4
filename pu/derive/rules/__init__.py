"""Reads one capture for what it states: people, fields, relations, events and follow-ups.

The knowledge is in the text files of this folder, and english_rules.txt describes their notation.
"""

from collections.abc import Collection, Iterator

from pu.derive.rules import grammar
from pu.derive.rules.finding import Finding
from pu.derive.rules.findings import findings
from pu.derive.rules.passage import Passage
from pu.model.time import When
from pu.text import personal_names
from pu.text.tokenizer import is_cjk

__all__ = ["Finding", "may_state_something", "read"]

MOST_CHARACTERS = 4000  # What lies beyond is more likely a pasted document than a note.
_LONGEST_LABEL = 12  # Characters before the colon of "Assistant: ...".
_LONGEST_TAG = 24
_ASSISTANT_LABELS = ("assistant", "ai", "chatgpt", "claude", "助手", "助理", "智能助手")
# Code, quoted mail, and notices such as 【某银行】, are not the speaker's own words.
_NOT_OWN_WORDS = (">", "【", "{", "$ ")
_CODE_FENCE = "```"
_PUNCTUATION_AS_SPACES = dict.fromkeys(map(ord, "!\"#$%&'()*+,-./:;<=>?@[]^_`{|}~’‘“”—–…"), " ")


def may_state_something(text: str) -> bool:
    """False only if `read` would find nothing, whatever names are known."""
    return any(_may_match(line, _grammar_for(line)) for _, line in _own_lines(text))


def read(text: str, said: When | None, names: Collection[str] = ()) -> list[Finding]:
    """What a text states, in the order of the quotes.

    Dates count from `said`. `names` are people's names that are known from the archive; a set is quickest.
    """
    found: list[Finding] = []
    for offset, line in _own_lines(text):
        if _may_match(line, rules := _grammar_for(line)):
            for finding in findings(Passage(line, rules, names), said):
                _add(found, finding._replace(start=finding.start + offset, end=finding.end + offset))
    return sorted(found, key=lambda finding: finding.start)


def _own_lines(text: str) -> Iterator[tuple[int, str]]:
    """The lines that may be the speaker's own, with their offsets. In a pasted dialogue, an assistant's are not."""
    if _is_relayed(text):
        return
    offset, is_code, is_assistant = 0, False, False
    lines = text[:MOST_CHARACTERS].split("\n")
    if len(text) > MOST_CHARACTERS:  # A sentence that was cut may have lost the word that takes it back.
        lines[-1] = lines[-1][: max(map(lines[-1].rfind, (". ", "。"))) + 1]
    first_label = _label(lines[0])
    for line in lines:
        if label := _label(line):
            is_assistant = label in _ASSISTANT_LABELS or (is_assistant and label != first_label)
        if line.startswith(_CODE_FENCE):
            is_code = not is_code
        elif line and not is_code and not is_assistant:
            # The speaker of a dialogue's line is no part of what it says.
            skipped = len(label) + 1 if label and label == first_label and _is_dialogue(lines) else _tag_length(line)
            if not line.startswith(_NOT_OWN_WORDS, skipped):
                yield offset + skipped, line[skipped:]
        offset += len(line) + 1


def _tag_length(line: str) -> int:
    """The length of an opening tag such as "[sms] "."""
    closing = line.find("] ", 0, _LONGEST_TAG) if line.startswith("[") else -1
    return closing + len("] ") if closing >= 0 else 0


def _is_relayed(text: str) -> bool:
    """Whether a text is someone else's message, passed on with a tag and its sender: "[sms] Bank: ..."."""
    tag = _tag_length(text)
    return bool(tag) and _label(text[tag:]) not in ("", "me", "我")


def _label(line: str) -> str:
    label, colon, _ = line[: _LONGEST_LABEL + 1].replace("：", ":").partition(":")
    return label.lower() if colon and "\n" not in label and not label[-1:].isdigit() else ""


def _is_dialogue(lines: list[str]) -> bool:
    return any(_label(line) in _ASSISTANT_LABELS for line in lines)


def _grammar_for(line: str) -> grammar.Grammar:
    """A line is Chinese if it has more Chinese characters than spaces."""
    if not line.isascii():
        needed = line.count(" ") + 1
        for character in line:
            if is_cjk(character) and not (needed := needed - 1):
                return grammar.load("chinese")
    return grammar.load("english")


def _may_match(line: str, rules: grammar.Grammar) -> bool:
    """Whether a line holds the first word of some anchor, or of some name."""
    parts = line.lower().translate(_PUNCTUATION_AS_SPACES).split() if rules.is_spaced else line
    return not rules.openings.isdisjoint(parts) or personal_names.may_begin_a_name(line)


def _add(found: list[Finding], new: Finding) -> None:
    """Of two findings that say the same, the one with the fuller wording is kept."""
    for index, old in enumerate(found):
        if (old.kind, old.field) != (new.kind, new.field):
            continue
        if new.kind == "entity":
            old_words, new_words = old.entity or "", new.entity or ""
        elif old.entity == new.entity:
            old_words, new_words = old.value or "", new.value or ""
        else:
            continue
        if new_words in old_words:
            return
        if old_words in new_words:
            found[index] = new
            return
    found.append(new)
