import json
from io import BytesIO

import pytest


@pytest.fixture(autouse=True)
def one_morning(isolated, clock):
    """Every story begins on Sunday 1 March 2026."""
    clock("2026-03-01T09:00:00Z")


@pytest.fixture
def keep(archive):
    """`keep("a note", {"text": "another", "at": "2020"})` imports messages, which is quicker than a write for each."""

    def run(*messages, into=archive, **options):
        rows = ({"text": message} if isinstance(message, str) else message for message in messages)
        return into.import_files(BytesIO("\n".join(map(json.dumps, rows)).encode()), **options)

    return run


@pytest.fixture
def filler():
    """`filler(100)` are notes that share no subject with each other, or with any story."""
    return lambda count: [f"Item{number}x was filed under shelf{number}y." for number in range(count)]


@pytest.fixture
def found(archive):
    """`found("tea")` are the texts of the hits."""
    return lambda question, **options: [hit.text for hit in archive.ask(question, **options).hits]


@pytest.fixture
def said(archive):
    """`said("I live in Paris")` captures the words, and gives them as a claim's `sources`."""
    return lambda text, quote=None, **about: [(archive.capture(text, **about).id, quote or text)]
