"""When two names, of entities or of fields, are the same name."""

import unicodedata

from pu.model.package_data import read_text

OWNER_NAMES = ("me", "myself", "我")


def _read_field_names() -> dict[str, list[str]]:
    fields = {}
    for line in read_text("pu.model", "field_names.txt").splitlines():
        if line.strip() and not line.startswith("#"):
            names = [name.strip() for name in line.split(",")]
            fields[names[0]] = names
    return fields


FIELD_NAMES = _read_field_names()  # All the names of each well-known field, by its canonical one.
_CANONICAL = {name: canonical for canonical, names in FIELD_NAMES.items() for name in names}


def name_key(name: str) -> str:
    """The form in which names are compared. Case, width and spacing do not tell two apart, but accents do."""
    return " ".join((name if name.isascii() else unicodedata.normalize("NFKC", name)).casefold().split())


def field_key(field: str) -> str:
    """The form in which fields are compared: "Job_Title" and "职位" both give "role"."""
    key = name_key(field.replace("_", " ").replace("-", " ")) or field
    return _CANONICAL.get(key, key)


def edit_distance(first: str, second: str, most: int) -> int:
    """How many insertions, deletions, changes and swaps turn one word into another; `most + 1` if more than `most`."""
    # One edit changes the length by one at most, and the set of letters by two.
    if abs(len(first) - len(second)) > most or len(set(first) ^ set(second)) > 2 * most:
        return most + 1
    # The usual table for the optimal string alignment distance, of which only the last three rows are kept.
    previous_row = row_before_previous = list(range(len(second) + 1))
    for i, letter in enumerate(first, 1):
        row = [i]
        for j, other in enumerate(second, 1):
            change_cost = 0 if letter == other else 1
            cost = min(previous_row[j] + 1, row[-1] + 1, previous_row[j - 1] + change_cost)
            if i > 1 and j > 1 and letter == second[j - 2] and other == first[i - 2]:  # Two neighbours are swapped.
                cost = min(cost, row_before_previous[j - 2] + 1)
            row.append(cost)
        row_before_previous, previous_row = previous_row, row
    return min(previous_row[-1], most + 1)
