"""Odd ledgers of the kinds that fuzzing turns up."""

import json

import pytest
from fuzz import records, sample

from pu import Archive
from pu.store import lines


def sample_bodies():
    return [json.loads(line) for line in records.seeds()[0].splitlines()]


def write(home, bodies):
    written = records.ledger_of("\n".join(map(json.dumps, bodies)).encode())
    for path, data in (sample.files() | {sample.LEDGER: b"".join(line for line, _ in written)}).items():
        (home / path).parent.mkdir(parents=True, exist_ok=True)
        (home / path).write_bytes(data)
    return Archive(home)


def test_a_claim_that_stands_twice_is_reported_and_questions_are_still_answered(home, unsynced):
    bodies = sample_bodies()
    archive = write(home, bodies + [body for body in bodies if body["type"] == "claim"])
    assert "duplicate-id" in {finding.code for finding in archive.validate().findings}
    assert archive.ask("Mei").hits


@pytest.mark.parametrize(
    "odd",
    [{"entities": 5}, {"quotes": "text"}, {"target": {}}, {"words": 5}, {"at": "0001-01-01T00:00:00+14:00"}],
    ids=str,
)
def test_a_field_that_readers_cannot_follow_is_damage_in_any_type_of_record(home, unsynced, odd):
    opening, first, *rest = sample_bodies()
    archive = write(home, [opening, first | odd, *rest])
    assert archive.validate().status == "failed"
    others = [capture.id for capture in archive.log(0)]
    assert others and first["id"] not in others


def test_a_body_that_can_be_salvaged_from_lines_that_ran_together_can_be_forgotten():
    body = {"type": "claim", "value": "a regret"}
    line, _ = lines.encode(1, 10**15, lines.Head().hash, [body])
    damaged = line[:-1] + b'{"hash":"}}}}\n'
    rescued = lines.salvage(damaged, lines.Head())[0]
    assert rescued.bodies == [body]
    assert lines.blank(damaged, set(rescued.digests)) == damaged.replace(
        b'{"type":"claim","value":"a regret"}', b"null"
    )


@pytest.mark.parametrize("kind", ["capture", "claim"])
def test_records_that_correct_themselves_do_not_make_a_question_hang(home, unsynced, kind):
    bodies = [body | {"corrects": body["id"]} if body["type"] == kind else body for body in sample_bodies()]
    archive = write(home, bodies)
    assert "met Mei" in str([archive.ask("Mei"), archive.trace("Mei")])


def test_a_paraphrase_of_itself_does_not_make_a_claim_hang(home, unsynced):
    opening, first, *rest = sample_bodies()
    archive = write(home, [opening, first | {"role": "derived", "derived_from": first["id"]}, *rest])
    archive.assert_("me", "knows Acme", sources=[(first["id"], "Acme")])
    assert archive.sql("SELECT value FROM claims WHERE value LIKE 'knows%'").rows == [{"value": "knows Acme"}]
