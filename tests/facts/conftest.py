from contextlib import contextmanager

import pytest
from running import contents

from pu import PuError


@pytest.fixture(autouse=True)
def one_morning(isolated, clock):
    """Every story begins on Sunday 1 March 2026."""
    clock("2026-03-01T09:00:00Z")


@pytest.fixture
def fields(archive):
    """`fields("Mei", on="2020")` is the entity's values by field name."""

    def read(entity, **clocks):
        return {name: c.value for e in archive.replay(entity, **clocks).entities for name, c in e.fields.items()}

    return read


@pytest.fixture
def refused(home):
    """`with refused("stale"):` expects that error, and an archive that is the same to the byte afterwards."""

    @contextmanager
    def expect(code):
        before = home.exists(), contents(home)
        with pytest.raises(PuError) as caught:
            yield caught
        assert caught.value.code == code
        assert caught.value.hint
        assert (home.exists(), contents(home)) == before

    return expect


@pytest.fixture
def said(archive):
    """`said("I live in Paris")` captures the words, and gives them as a claim's `sources`."""
    return lambda text, quote=None, **about: [(archive.capture(text, **about).id, quote or text)]
