"""The sentence in which a phrase stands."""

import re

from pu.model.package_data import read_word_lists
from pu.text.passage import SENTENCE_END
from pu.text.tokenizer import is_cjk

_LONGEST_TITLE = 12  # How many characters before a full stop are read to tell whether it ends a title.


def sentence_holding(text: str, phrase: str) -> str | None:
    """The first sentence that has the phrase as whole words, in any case and spacing; several if it runs over them."""
    pattern = r"\s+".join(map(re.escape, phrase.split()))
    for match in re.finditer(pattern, text, re.IGNORECASE):
        if not _is_inside_word(text, match.start()) and not _is_inside_word(text, match.end()):
            ends = _sentence_ends(text)
            start = max((end for end in ends if end <= match.start()), default=0)
            stop = min((end for end in ends if end >= match.end()), default=len(text))
            return text[start:stop].strip()
    return None


def _is_inside_word(text: str, offset: int) -> bool:
    return 0 < offset < len(text) and all(char.isalnum() and not is_cjk(char) for char in text[offset - 1 : offset + 1])


def _sentence_ends(text: str) -> list[int]:
    """The offset after each sentence. The full stop of a title or an initial, as in "Dr. J. Patel", ends none."""
    titles = read_word_lists(__package__, "personal_names.txt")["titles"]

    def ends_abbreviation(stop: int) -> bool:
        word = re.split(r"[^\w'’]", text[max(stop - _LONGEST_TITLE, 0) : stop])[-1]
        is_initial = len(word) == 1 and word.isupper()
        return text[stop] == "." and (is_initial or word.lower() in titles)

    return [
        match.end()
        for match in re.finditer(SENTENCE_END, text)
        if "\n" in match[0] or not ends_abbreviation(match.start())
    ]
