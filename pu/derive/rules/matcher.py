"""Matches a grammar's patterns against a passage, with backtracking."""

from collections.abc import Iterator, Sequence

from pu.derive.rules.grammar import Element, Rule
from pu.derive.rules.passage import BUILT_IN, Passage

Captures = tuple[tuple[str, int, int], ...]  # A label, with the first place and the stop of its words.
_Way = tuple[int, Captures]  # One way to match: where it stops, and what it captured.

_REACH = 14  # Words. No pattern begins further before its anchor, and "..." passes over no more.
_LOOK_BEHIND = 4  # Words.


class Match:
    def __init__(self, heading: str, first: int, anchor: int, way: _Way) -> None:
        self.heading, self.first, self.anchor = heading, first, anchor
        self.stop, self.captures = way

    def span(self, label: str) -> tuple[int, int] | None:
        return next(((first, stop) for name, first, stop in self.captures if name == label), None)


def matches(passage: Passage) -> Iterator[Match]:
    """Each rule's match at each of its anchors, from left to right."""
    grammar, forms = passage.grammar, passage.forms
    for place, form in enumerate(forms):
        if form not in grammar.openings:
            continue
        is_longer = place + 1 < len(forms) and (form, forms[place + 1]) in grammar.opening_pairs
        keys = [key for key, _ in passage.phrases_at(place)] if is_longer else [form]
        if numbers := [number for key in keys for number in grammar.anchors.get(key, ())]:
            nearby = set(forms[max(0, place - _REACH) : place + 2 * _REACH])
            for rule in map(grammar.rule, sorted(set(numbers))):
                if not any(map(nearby.isdisjoint, rule.required)) and (match := _match_around(passage, rule, place)):
                    yield match


def _match_around(passage: Passage, rule: Rule, anchor: int) -> Match | None:
    """The rule is matched from its anchor onward first, which is where most attempts fail."""
    onward = next(_sequence(passage, rule.onward, anchor, anchor), None)
    if onward is None:
        return None
    for first in range(max(passage.sentence(anchor).start, anchor - _REACH) if rule.before else anchor, anchor + 1):
        for stop, captures in _sequence(passage, rule.before, first, first):
            if stop == anchor:
                return Match(rule.heading, first, anchor, (onward[0], captures + onward[1]))
    return None


def match_at(passage: Passage, pattern: str, place: int) -> Match | None:
    way = next(_sequence(passage, passage.grammar.pattern(pattern), place, place), None)
    return Match("", place, place, way) if way else None


def match_before(passage: Passage, pattern: str, stop: int) -> Match | None:
    """The longest match that ends just before a place, within one sentence."""
    elements = passage.grammar.pattern(pattern)
    for first in range(max(passage.sentence(stop - 1).start, stop - _REACH), stop) if stop else ():
        for way in _sequence(passage, elements, first, first):
            if way[0] == stop:
                return Match("", first, first, way)
    return None


def holds(passage: Passage, word_list: str, places: range) -> bool:
    """Whether a phrase of a word list begins at one of these places."""
    element = passage.grammar.element(word_list)
    return any(
        key in element.phrases
        for place in places
        if passage.forms[place] in element.openings
        for key, _ in passage.phrases_at(place)
    )


def _sequence(passage: Passage, pattern: Sequence[Element], place: int, passable: int) -> Iterator[_Way]:
    """`passable` is the one place where punctuation may be passed: the start, or where the pattern has a comma."""
    # Most steps are phrases that do not stand here. They are settled in this loop, which is much quicker than a call.
    form = passage.forms[place] if place < len(passage.forms) else ""
    for index, element in enumerate(pattern):  # noqa: B007
        if not element.is_literal or element.test in ("%", "~") or form in element.openings:
            break
        if not element.is_optional and element.test != "!":
            return
    else:
        yield place, ()
        return
    rest, mark = pattern[index + 1 :], passage.marks[place]
    if element.symbol in (",", "."):
        if mark in (",", element.symbol):
            yield from _sequence(passage, rest, place, place)
        elif element.is_optional:
            yield from _sequence(passage, rest, place, passable)
    elif element.symbol == "$":
        if mark:
            yield from _sequence(passage, rest, place, passable)
    elif element.symbol == "...":
        for start in range(place, min(place + _REACH, len(passage.row)) + 1):
            yield from _sequence(passage, rest, start, passable)
            if passage.marks[start] and (start != passable or start == len(passage.row)):
                break
    elif element.test:
        if _passes(passage, element, place, passable):
            yield from _sequence(passage, rest, place, passable)
    else:
        for stop, inner in (_repeats if element.most > 1 else _choices)(passage, element, place, passable):
            captured = tuple([(label, place, stop) for label in element.labels]) + inner
            for end, later in _sequence(passage, rest, stop, passable):
                yield end, captured + later
        if element.is_optional:
            yield from _sequence(passage, rest, place, passable)


def _passes(passage: Passage, element: Element, place: int, passable: int) -> bool:
    if element.test == "%":
        return holds(passage, element.symbol, range(len(passage.row)))
    if element.test == "~":
        starts = () if passage.marks[place] else range(max(0, place - _LOOK_BEHIND), place)
        return not any(stop == place for start in starts for stop, _ in _choices(passage, element, start, start))
    follows = next(_choices(passage, element, place, passable), None) is not None
    return follows if element.test == "&" else not follows


def _repeats(passage: Passage, element: Element, place: int, passable: int, done: int = 1) -> Iterator[_Way]:
    """The most repeats come first."""
    for stop, captures in _choices(passage, element, place, passable):
        if done < element.most and stop > place:
            for end, more in _repeats(passage, element, stop, passable, done + 1):
                yield end, captures + more
        yield stop, captures


def _choices(passage: Passage, element: Element, place: int, passable: int) -> Iterator[_Way]:
    if place == len(passage.row):
        return
    is_reachable = not passage.marks[place] or place == passable
    if is_reachable and passage.forms[place] in element.openings:
        for key, stop in passage.phrases_at(place):
            if key in element.phrases:
                yield stop, ()
    for category in element.concepts if is_reachable else ():
        for stop in passage.member_stops(place, category):
            yield stop, ()
    for name in element.references:
        if name not in BUILT_IN:
            for pattern in passage.grammar.definitions[name]:
                if is_reachable or pattern.startswith(","):
                    yield from _sequence(passage, passage.grammar.pattern(pattern), place, passable)
        elif is_reachable and (end := BUILT_IN[name](passage, place)):
            yield end, ()
