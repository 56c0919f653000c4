"""Reads the entries of the date word lists that give words a number."""


def numbered(entries: list[str]) -> dict[str, int]:
    """`["jan,january=1"]` is `{"jan": 1, "january": 1}`. A `_` in a word stands for a space."""
    numbers = {}
    for entry in entries:
        words, _, number = entry.partition("=")
        for word in words.replace("_", " ").split(","):
            numbers[word] = int(number)
    return numbers
