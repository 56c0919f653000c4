"""Properties of random histories, checked against a fold of the raw ledger that shares no code with pu."""

import json
import random
import shutil
from collections import Counter
from datetime import datetime, timedelta, timezone

import pytest
from running import ROOT

from pu import Archive, PuError, jsonable

START = datetime(2026, 3, 1, 9, tzinfo=timezone.utc)
NEVER = datetime(9999, 1, 1, tzinfo=timezone.utc)
DATES = ["2019", "2022", "2025-06", "2026-03-20", "2026-05", "2028"]
FIELDS = {"employer": "employer", "公司": "employer", "city": "city"}
NAMES = ["Mei", "Lin", "Bo"]
FROZEN = ROOT / "tests" / "fixtures" / "facts"


def instant(text):
    return datetime.fromisoformat(text.split(" ")[0].replace("Z", "+00:00"))


def ledger(home):
    lines = [json.loads(line) for line in (home / "memory" / "ledger-000001.jsonl").read_bytes().splitlines()]
    return [(instant(line["time"]), record) for line in lines for record in line["records"]]


def believed(records, as_of):
    """The claims recorded by `as_of`, each with its state, its interval and the name of its entity."""
    claims, names, merges = {}, {}, {}
    for order, (time, record) in enumerate(entry for entry in records if entry[0] <= as_of):
        if record["type"] == "entity":
            names[record["id"]] = record["name"]
        elif record["type"] == "merge":
            merges[record["id"]] = dict(record, standing=True)
        elif record["type"] == "claim":
            start = instant(record.get("since") or record["said"])
            end = instant(record["until"]) if "until" in record else NEVER
            claims[record["id"]] = dict(record, time=time, applied=order, start=start, end=end)
        elif record["type"] == "decision" and record["target"] in merges:
            merges[record["target"]]["standing"] = record["action"] == "restore"
        elif record["type"] == "decision":
            claim = claims[record["target"]]
            claim["status"] = "APPLIED" if record["action"] in ("confirm", "restore") else "REJECTED"
            if record["action"] == "confirm":
                claim.update(applied=order, displaces=record.get("displaces", claim.get("displaces", [])))
    now_called = dict(names)
    for merge in (merge for merge in merges.values() if merge["standing"]):
        absorbed, survivor = now_called[merge["entity"]], now_called[merge["into"]]
        now_called = {id: survivor if name == absorbed else name for id, name in now_called.items()}
    wrong = {claim.get("corrects") for claim in claims.values() if claim["status"] == "APPLIED"}
    for claim in claims.values():
        claim["slot"] = now_called[claim["entities"][0]], FIELDS[claim["field"]]
        if claim["id"] in wrong:
            claim["status"] = "REJECTED"
        elif claim["status"] == "PROPOSED" and as_of - claim["time"] >= timedelta(days=30):
            claim["status"] = "EXPIRED"
    return claims


def holders(claims, on):
    """For each entity and field, the claim that holds it at `on`."""

    def places(claim):
        old = claims.get(claim.get("corrects"))
        same = old and (old["start"], old["slot"]) == (claim["start"], claim["slot"])
        return [claim, *(places(old) if same else [])]

    def yields(claim, other):
        displaced = any(place["id"] in other.get("displaces", []) for place in places(claim))
        return displaced and "since" not in claim and other["start"] < claim["start"] and other["slot"] == claim["slot"]

    covering = [
        claim for claim in claims.values() if claim["status"] == "APPLIED" and claim["start"] <= on < claim["end"]
    ]
    standing = [claim for claim in covering if not any(yields(claim, other) for other in covering)]
    standing.sort(key=lambda claim: (claim["start"], places(claim)[-1]["applied"], claim["applied"]))
    return {claim["slot"]: claim for claim in standing}


def status(claim, holding, on):
    if claim["status"] != "APPLIED" or on < claim["start"]:
        return claim["status"]
    return "EXPIRED" if on >= claim["end"] else "APPLIED" if holding[claim["slot"]] is claim else "SUPERSEDED"


def turning_points(claims):
    """Between two of these, nothing starts or ends."""
    edges = {claim[edge] for claim in claims.values() for edge in ("start", "end")} - {NEVER}
    return sorted({datetime(2000, 1, 1, tzinfo=timezone.utc), *edges})


def act(archive, rng, made):
    """One random request, which may be refused."""
    roll = rng.random()
    if roll < 0.55 or not made:
        since, until = sorted(rng.sample(DATES, 2))
        entity, field = rng.choices(NAMES, (6, 2, 1))[0], rng.choices(list(FIELDS), (4, 2, 1))[0]
        options = rng.choice(
            [{}, {}, {"since": since}, {"since": until}, {"since": since, "until": until}, {"until": until}]
        )
        old = rng.choice(made) if made else None
        if roll < 0.1 and old:
            options["corrects"], entity, field = old
        if rng.random() < 0.25:
            options["sources"] = [(archive.capture("heard", at=rng.choice(DATES[:3])).id, "heard")]
        options["source_layer"] = rng.choice(["USER_DIRECT", "L2_CHAT", "L2_CHAT", "L2_VOICE", "AGENT_INFERENCE"])
        options.update(confidence=rng.choice([1, 1, 1, 0.3]), yes=rng.random() < 0.3)
        made.append((archive.set(entity, field, rng.choice([*"ABC", None]), **options).id, entity, field))
    elif roll < 0.78:
        id = rng.choice([proposal.id for proposal in archive.pending()] or [made[-1][0]])
        archive.decide([id], accept=rng.random() < 0.75, force=rng.random() < 0.6)
    elif roll < 0.9:
        archive.revert(rng.choice(made)[0])
    elif roll < 0.95:
        archive.set_policy("L2_CHAT", rng.random() < 0.8)
    else:
        made.append((archive.merge(*rng.sample(NAMES, 2)).id, "Mei", "city"))


def live(archive, clock, seed, steps):
    """Act out a history. After each step, yield a moment that follows it and precedes the next."""
    rng, made, now = random.Random(seed), [], START
    for _ in range(steps):
        now += timedelta(days=rng.choice([0, 0, 0, 1, 3, 17]), hours=1)
        clock(now.isoformat())
        try:
            act(archive, rng, made)
        except PuError as error:
            assert error.code in (
                "stale", "already-decided", "expired", "not-applied", "not-found", "not-revertible", "no-entity",
                "bad-correction", "bad-date", "nothing-to-unset",
            )  # fmt: skip
        if archive.exists():
            yield now + timedelta(minutes=1)


@pytest.mark.parametrize("seed", range(5))
def test_replay_equals_a_naive_fold_on_both_clocks(archive, home, clock, seed):
    moments = list(live(archive, clock, seed, 32))
    records, seen = ledger(home), Counter()
    for as_of in [*moments, moments[-1] + timedelta(days=30)]:
        claims = believed(records, as_of)
        for on in [*turning_points(claims), None]:
            holding = holders(claims, on or as_of)
            pictures = archive.replay(as_of=as_of, on=on).entities
            found = {(e.name, FIELDS[field]): claim.id for e in pictures for field, claim in e.fields.items()}
            assert found == {slot: claim["id"] for slot, claim in holding.items() if "value" in claim}
        expected = {id: status(claim, holding, as_of) for id, claim in claims.items()}
        assert {c.id: c.status for e in pictures for c in archive.history(e.name, as_of=as_of)} == expected
        seen.update(expected.values())
    assert len(seen) >= 4


@pytest.mark.parametrize("seed", range(10, 14))
def test_appending_never_changes_an_earlier_as_of(archive, clock, seed):
    def read(as_of):
        tables = [archive.sql(f"SELECT * FROM {table}", as_of=as_of) for table in ("claims", "quotes", "aliases")]
        return jsonable(
            [archive.replay(as_of=as_of), archive.pending(as_of=as_of), archive.timeline(as_of=as_of), tables]
        )

    then = {as_of: read(as_of) for as_of in live(archive, clock, seed, 30)}
    clock("2030-01-01T00:00:00Z")
    archive.rename("Mei", "May")
    archive.alias_field("city", "employer")
    archive.add_entity("May", type="person", private=True)
    assert {as_of: read(as_of) for as_of in then} == then


@pytest.mark.parametrize("seed", range(20, 32))
def test_only_the_owner_or_policy_alters_a_value_at_any_date(archive, home, clock, seed):
    before, known, unasked = {}, 0, 0
    for as_of in live(archive, clock, seed, 40):
        records = ledger(home)
        after, added = believed(records, as_of), [record for _, record in records[known:]]
        if not any(record["type"] == "merge" or record.get("by") in ("owner", "policy") for record in added):
            unasked += any(record["type"] == "claim" for record in added)
            for on in turning_points(after):
                was, now = (
                    {slot: c.get("value") for slot, c in holders(claims, on).items()} for claims in (before, after)
                )
                assert was.items() <= now.items()
        before, known = after, len(records)
    assert unasked
    assert archive.validate().status == "clean"


def test_replay_json_is_the_same_bytes_everywhere(pu, home, clock):
    shutil.copytree(FROZEN / "archive", home)
    golden = (FROZEN / "replay.json").read_bytes()
    for seed, zone in enumerate(["UTC", "CST-8", "PST8PDT"]):
        env = {"PYTHONHASHSEED": seed, "TZ": zone, "PU_NOW": f"{2027 + seed}-01-01T00:00:00Z"}
        assert pu("replay", "--json", "--as-of", "2026-03-10T12:00:00Z", env=env).stdout == golden
        (home / "memory" / "index.sqlite3").unlink()
    clock("2030-01-01T00:00:00Z")  # Later than its last write.
    assert Archive(home).validate().status == "clean"
