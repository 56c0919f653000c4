"""Matches a grammar's patterns against a passage."""

from collections.abc import Iterator, Sequence

from pu.derive.rules.grammar import PUNCTUATION, Element, Rule
from pu.derive.rules.passage import BUILT_IN, Passage, Way

_REACH = 14  # Words. No pattern begins further before its anchor, and "..." passes over no more.
_LOOK_BEHIND = 7  # Words. No subject or owner is longer.
_LONGEST_EXCLUSION = 2  # Words, in a step marked with ~.
_NOWHERE = -1


class Match:
    def __init__(self, heading: str, first: int, anchor: int, way: Way) -> None:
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
    if rule.follows_punctuation and not passage.marks[anchor]:
        return None
    onward = _sequence(passage, rule.onward, anchor, anchor)
    if not onward:
        return None
    stop, captures = onward[0]
    earliest = max(passage.sentence(anchor).start, anchor - _REACH) if rule.before else anchor
    for first in range(earliest, anchor + 1):
        for end, earlier in _sequence(passage, rule.before, first, first):
            if end == anchor:
                return Match(rule.heading, first, anchor, (stop, earlier + captures))
    return None


def match_at(passage: Passage, pattern: str, place: int) -> Match | None:
    ways = _sequence(passage, passage.grammar.pattern(pattern), place, place)
    return Match("", place, place, ways[0]) if ways else None


def match_before(passage: Passage, step: str, stop: int) -> Match | None:
    """The longest match of one step that ends just before a place, within one sentence."""
    element = passage.grammar.element(step)
    for first in range(max(passage.sentence(stop - 1).start, stop - _LOOK_BEHIND), stop) if stop else ():
        for way in _choices(passage, element, first, first):
            if way[0] == stop:
                return Match("", first, first, way)
    return None


def holds(passage: Passage, word_list: str, places: range) -> bool:
    """Whether a phrase of a word list begins at one of these places."""
    element = passage.grammar.element(word_list)
    return any(
        passage.forms[place] in element.openings and _choices(passage, element, place, place) for place in places
    )


def _sequence(passage: Passage, pattern: Sequence[Element], place: int, passable: int) -> list[Way]:
    """Every way to match a pattern at a place, the preferred one first.

    `passable` is the one place where punctuation may be passed: the start, or where the pattern has a comma.
    """
    form = passage.forms[place] if place < len(passage.forms) else ""
    mark = passage.marks[place]
    found: list[Way] = []
    for index, element in enumerate(pattern):
        if element.test:
            if not _passes(passage, element, place, passable):
                return found
        elif element.symbol == "...":
            for start in _rest_of_clause(passage, place, passable):
                found += _sequence(passage, pattern[index + 1 :], start, passable)
            return found
        elif element.symbol in PUNCTUATION:
            if mark and element.symbol != "$" and mark in (",", element.symbol):
                passable = place
            elif not element.is_optional and not (mark and element.symbol == "$"):
                return found
        else:
            if not element.is_literal or form in element.openings:
                for stop, inner in (_repeats if element.most > 1 else _choices)(passage, element, place, passable):
                    if later_ways := _sequence(passage, pattern[index + 1 :], stop, passable):
                        captured = tuple([(label, place, stop) for label in element.labels]) + inner
                        found += [(end, captured + later) for end, later in later_ways]
            if not element.is_optional:
                return found
    found.append((place, ()))
    return found


def _rest_of_clause(passage: Passage, place: int, passable: int) -> range:
    """The places that "..." may lead to."""
    last = place + 1 if place == passable and place < len(passage.row) else place
    while not passage.marks[last] and last < place + _REACH:
        last += 1
    return range(place, last + 1)


def _passes(passage: Passage, element: Element, place: int, passable: int) -> bool:
    if element.test == "%":
        return holds(passage, element.symbol, range(len(passage.row)))
    if element.test == "~":
        starts = () if passage.marks[place] else range(max(0, place - _LONGEST_EXCLUSION), place)
        return not any(stop == place for start in starts for stop, _ in _choices(passage, element, start, start))
    return bool(_choices(passage, element, place, passable)) == (element.test == "&")


def _repeats(passage: Passage, element: Element, place: int, passable: int) -> list[Way]:
    """The longest run comes first. Labels inside a repeated step are not kept."""
    reached: set[int] = set()
    latest = {place}
    for _ in range(element.most):
        latest = {stop for start in latest for stop, _ in _choices(passage, element, start, passable)} - reached
        if not latest:
            break
        reached |= latest
    return [(stop, ()) for stop in sorted(reached, reverse=True)]


def _first_for_each_stop(ways: list[Way]) -> list[Way]:
    """Without this, a run of words that can be parted in many ways would take exponential time."""
    if len(ways) <= 1:
        return ways
    first: dict[int, Way] = {}
    for way in ways:
        first.setdefault(way[0], way)
    return list(first.values())


def _choices(passage: Passage, element: Element, place: int, passable: int) -> list[Way]:
    """Every way to match one step once."""
    if place == len(passage.row):
        return []
    found: list[Way] = []
    is_reachable = not passage.marks[place] or place == passable
    if is_reachable and passage.forms[place] in element.openings:
        found += [(stop, ()) for key, stop in passage.phrases_at(place) if key in element.phrases]
    for name in element.references:
        key = (name, place, is_reachable)
        if (ways := passage.matched.get(key)) is None:
            ways = passage.matched[key] = _reference(passage, name, place, is_reachable)
        found += ways
    return found


def _reference(passage: Passage, name: str, place: int, is_reachable: bool) -> list[Way]:
    """Every way to match a definition, a concept or a built-in kind. Only a definition can pass punctuation."""
    grammar, found = passage.grammar, []
    for pattern in grammar.definitions.get(name, ()):
        if is_reachable or pattern.startswith(","):
            found += _sequence(passage, grammar.pattern(pattern), place, place if is_reachable else _NOWHERE)
    if name in grammar.definitions or not is_reachable:
        return _first_for_each_stop(found)
    if name in BUILT_IN:
        return [(stop, ())] if (stop := BUILT_IN[name](passage, place)) else []
    return [(stop, ()) for stop in passage.member_stops(place, name.strip("{}"))]
