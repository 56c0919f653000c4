"""Every sample export, imported by the real command, gives the messages of its expected.json."""

import json
from pathlib import Path

import pytest

SAMPLES = Path(__file__).parents[2] / "fixtures" / "formats"


def expectations():
    found = {}
    for listing in sorted(SAMPLES.glob("*/expected.json")):
        for row in json.loads(listing.read_bytes()):
            file = row.pop("file")
            found.setdefault(f"{listing.parent.name}/{'vault' if file.startswith('vault/') else file}", []).append(row)
    return found


EXPECTED = expectations()


def as_listed(capture):
    """The tests' clock is UTC, so a wall-clock time differs from an instant only by the Z."""
    at = capture["at"]
    return {"speaker": capture["speaker"], "role": capture["role"], "at": at and at[:19], "text": capture["text"]}


def test_no_sample_is_missing():
    assert sum(map(len, EXPECTED.values())) == 135


@pytest.mark.parametrize("sample", EXPECTED)
def test_a_sample_gives_its_messages_in_order_and_only_once(pu, sample):
    expected = EXPECTED[sample]
    owner = "林小满" if any(row["speaker"] == "林小满" for row in expected) else "Mira Okafor"
    command = ("import", "--all", "--json", "--me", owner, SAMPLES / sample)
    assert pu(*command).json["added"] == len(expected)
    assert pu(*command).json["added"] == 0
    captures = sorted(pu("log", "-n", "0", "--json").json["captures"], key=lambda capture: capture["position"])
    assert list(map(as_listed, captures)) == list(map(as_listed, expected))
