"""The harnesses run on their seeds, with no fuzzer, so that they keep up with the code."""

import importlib
from pathlib import Path

import pytest

HARNESSES = sorted(
    path.stem for path in Path(__file__).parent.glob("*.py") if "\ndef seeds(" in path.read_text("utf-8")
)


@pytest.mark.parametrize("name", HARNESSES)
def test_every_property_holds_for_the_seeds(name, unsynced):
    harness = importlib.import_module(f"fuzz.{name}")
    seeds = harness.seeds()
    assert seeds
    for seed in seeds:
        harness.check(seed)
