"""The notation of the rules, and that the files keep to it."""

import pytest

from pu.derive.rules import grammar
from pu.derive.rules.findings import FIELDS
from pu.derive.rules.matcher import match_at
from pu.derive.rules.passage import BUILT_IN, Passage
from pu.model.package_data import read_text
from pu.text.lexicon import concepts

LABELS = {*FIELDS, "name", "relation", "who", "speaker", "pronoun", "old"}
DATE_LABELS = {"day", "month", "weekday", "days", "weeks", "months", "month-end"}


@pytest.mark.parametrize(
    ("pattern", "text", "wanted"),
    [
        ("lives_in {city}", "lives in New York now", "lives in New York"),
        ("a very? big|small dog", "a small dog", "a small dog"),
        ("very+ good", "very very good", "very very good"),
        ("one two", "one, two", None),
        ("one , two", "one, two", "one, two"),
        ("one , two", "one. two", None),
        ("one . two", "one. two", "one. two"),
        ("one ... four", "one two three four", "one two three four"),
        ("one ... four", "one two, three four", None),
        ("one $", "one two", None),
        ("one !two", "one two", None),
        ("one &two", "one two", "one"),
        ("<any> ~one two", "one two", None),
        ("%three one", "one two. three", "one"),
    ],
)
def test_each_mark_of_the_notation(pattern, text, wanted):
    passage = Passage(text, grammar.load("english"), ())
    match = match_at(passage, pattern, 0)
    assert (match and passage.written(match.first, match.stop)) == wanted


@pytest.mark.parametrize("language", ["english", "chinese"])
def test_the_rules_name_only_what_exists(language):
    rules = grammar.load(language)
    for line in read_text("pu.derive.rules", f"{language}_rules.txt").replace("\n    ", " ").splitlines():
        if not line or line.startswith(("#", "[")):
            continue
        name, _, pattern = line.rpartition(": ")
        elements = rules.pattern(pattern)
        assert sum(element.is_anchor for element in elements) == (0 if name else 1), line
        for element in elements:
            assert set(element.labels) <= LABELS | DATE_LABELS, line
            assert not element.is_anchor or (element.is_literal and not element.is_optional), line
            for reference in element.references:
                if reference.startswith("{"):
                    assert concepts.concept(reference.strip("{}"))
                else:
                    assert reference in BUILT_IN or reference in rules.definitions, line
