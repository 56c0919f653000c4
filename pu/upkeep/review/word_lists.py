"""The lists of words.txt, as entries or as the text of a regular expression."""

from pu.model.package_data import read_word_lists

_LISTS = read_word_lists(__package__, "words.txt")


def entries(heading: str) -> list[str]:
    return [entry.replace("_", " ") for entry in _LISTS[heading]]


def any_of(heading: str) -> str:
    """A pattern that matches any entry of a list. It is not enclosed in a group."""
    return "|".join(entries(heading))


def in_either_language(name: str) -> str:
    """A pattern for the English entries of a list as whole words, and its Chinese ones anywhere."""
    return rf"\b(?:{any_of(f'{name}.en')})\b|{any_of(f'{name}.zh')}"


def patterns_under(prefix: str) -> dict[str, str]:
    """`any_of` each list whose heading starts with `prefix`, by the rest of the heading."""
    return {heading.removeprefix(prefix): any_of(heading) for heading in _LISTS if heading.startswith(prefix)}
