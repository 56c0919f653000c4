"""The regular expressions of patterns.txt, by heading."""

import re

from pu.model.package_data import read_text


def _read() -> dict[str, str]:
    lists: dict[str, list[str]] = {}
    for line in read_text(__package__, "patterns.txt").splitlines():
        if heading := re.fullmatch(r"\[([a-z ]+)\]", line):
            entries = lists[heading[1]] = []
        elif line and not line.startswith("#"):
            entries.append(line)
    return {heading: "|".join(entries) for heading, entries in lists.items()}


_ALTERNATIVES = _read()


def pattern(heading: str, within: str = "%s") -> re.Pattern[str]:
    """Any entry under `heading`, in any case, at the place of %s in the expression `within`."""
    return re.compile(within % f"(?:{_ALTERNATIVES[heading]})", re.IGNORECASE)
