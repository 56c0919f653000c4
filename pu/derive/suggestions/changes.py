"""Which of the values that notes give for one field are news: each change once, from the note that first tells it."""

import re
from collections.abc import Iterable
from itertools import groupby
from typing import Literal, NamedTuple

from pu.derive.suggestions.reading import Mention
from pu.model.names import name_key


class Value(NamedTuple):
    """A value of the field, as a note, a claim or a refusal gives it."""

    start: int
    position: int  # Of its capture. Of those with the same start, the last one counts.
    key: str  # Its `name_key`.
    standing: Literal["mentioned", "claimed", "refused"]
    mention: Mention | None = None


def news(values: list[Value]) -> list[Mention]:
    """The mentions to offer, oldest first. Berlin, Berlin, Paris, Berlin gives three, less any that are settled."""
    not_refused = [
        value
        for run in _runs(values)
        for value in _uncovered(run, by=[value for value in run if value.standing == "refused"])
    ]
    offered: list[Mention] = []
    for run in _runs(_last_at_each_start(not_refused)):
        opening = [value for value in run if _place(value) == _place(run[0])]
        claimed = [value for value in run if value.standing == "claimed"]
        offered += [value.mention for value in _uncovered(opening, by=claimed) if value.mention]
    return offered


def additions(values: list[Value]) -> list[Mention]:
    """Like `news`, for a field whose values hold together: each is offered once, and again after it was replaced."""
    offered: list[Mention] = []
    for key in dict.fromkeys(value.key for value in values if value.mention):
        same = [value._replace(key=key) for value in values if _covers(value.key, key)]
        endings = [
            Value(value.start, value.position, "", "claimed")
            for value in values
            if value.mention and replaces(value.mention, key) and not _covers(value.key, key)
        ]
        offered += [one for one in news(same + endings) if name_key(one.suggestion.value or "") == key]
    return sorted(offered, key=lambda mention: (mention.start, mention.position))


def replaces(mention: Mention, key: str) -> bool:
    """Whether a note says that its value takes the place of the one with this key. Naming none, it means any."""
    return mention.replaces is not None and (not mention.replaces or _covers(key, name_key(mention.replaces)))


def _place(value: Value) -> tuple[int, int]:
    return value.start, value.position


def _covers(whole: str, part: str) -> bool:
    """Whether `part` adds nothing to `whole`, as "CR-V" after "Honda CR-V". Neither a word nor a number is cut."""
    if part == whole or part not in whole:
        return part == whole
    return re.search(rf"(?<![a-z0-9]){re.escape(part)}(?![a-z0-9])", whole) is not None


def _uncovered(values: list[Value], by: list[Value]) -> list[Value]:
    """The claims among `values`, and the others that add something to `by`."""
    keys = {value.key for value in by}
    return [
        value for value in values if value.standing == "claimed" or not any(_covers(key, value.key) for key in keys)
    ]


def _runs(values: Iterable[Value]) -> list[list[Value]]:
    """The values in order of time, parted wherever a note says something that the run's first note did not."""
    runs: list[list[Value]] = []
    opening: list[str] = []
    for _, group in groupby(sorted(values, key=_place), key=_place):
        together = list(group)
        if all(any(_covers(key, value.key) for key in opening) for value in together):
            runs[-1] += together
        else:
            runs.append(together)
            opening = [value.key for value in together]
    return runs


def _last_at_each_start(values: list[Value]) -> list[Value]:
    """Of claims with one start the later applied wins, so offering two would let the order of accepting decide."""
    last = {value.start: value.position for value in sorted(values, key=_place)}
    return [value for value in values if value.position == last[value.start]]
