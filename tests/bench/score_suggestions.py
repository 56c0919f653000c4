"""Precision and recall of suggestions, for `score_notes --suggest`."""

import json
from collections import defaultdict
from statistics import fmean

from .labelled import imported, rows

KINDS = ("field", "relation", "followup", "person")


def alike(found, spellings):
    """Whether `found` is one of the spellings, but for case or a little text around it."""
    found = (found or "").casefold().strip()
    pairs = (sorted((found, spelling.casefold()), key=len) for spelling in spellings)
    return bool(found) and any(short in long and len(long) <= 2 * len(short) + 2 for short, long in pairs)


def agrees(suggestion, label):
    if label["kind"] == "person":
        return alike(suggestion.entity, label["names"])
    if label["kind"] == "followup":
        return suggestion.ref == label["note"]
    subject = label["name"] if label["kind"] == "relation" else label["entity"]
    same_subject = suggestion.field == label.get("field") and alike(suggestion.entity, [subject])
    return same_subject and alike(suggestion.value, label["values"])


def score(folders):
    """For each kind, whether each suggestion was right, and whether each label was found."""
    right, found = defaultdict(list), defaultdict(list)
    for folder in folders:
        people = json.loads((folder / "people.json").read_bytes())["people"]
        labels = rows(folder / "facts.jsonl") + [{"kind": "person", "names": names} for names in people]
        with imported(folder) as archive:
            suggestions = archive.suggest(0).suggestions
        for kind in KINDS:
            offered = [one for one in suggestions if (one.type or one.kind) == kind]
            wanted = [label for label in labels if label["kind"] == kind]
            right[kind] += [any(agrees(one, label) for label in wanted) for one in offered]
            found[kind] += [any(agrees(one, label) for one in offered) for label in wanted]
    return right, found


def print_table(sets):
    """`sets` holds the folders of each set's archives by its name. Those with no labelled facts are passed over."""
    print("| Set | Kind | Precision | Recall | Offered | Labelled |\n|---|---|--:|--:|--:|--:|")
    for name, folders in sets.items():
        right, found = score(folder for folder in folders if (folder / "facts.jsonl").exists())
        for kind in right:
            shares = " | ".join(f"{fmean(values):.3f}" if values else "" for values in (right[kind], found[kind]))
            print(f"| {name} | {kind} | {shares} | {len(right[kind])} | {len(found[kind])} |")
