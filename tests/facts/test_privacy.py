"""Nothing private leaves `Archive.for_agent()`. Every private word in these stories holds "xq"."""

import json

import pytest

from pu import PuError, jsonable
from pu.facts.sql import TABLES


@pytest.fixture
def secrets(archive, said, clock):
    """The ids of private records, in an archive that also has public ones."""
    archive.set("Mei", "city", "Oslo")
    archive.link("me", "Mei")
    archive.add_followup("water the plants", "today", about=["Mei"])
    diary = said("xq1: Mei is in Oslo and unwell", private=True, session="s")
    early = said("lunch with Xqzed, who said xq2")
    made = [
        archive.set("Mei", "health", "xq3", sources=diary),
        archive.set("Mei", "city", "xq4", private=True),
        archive.set("me", "salary", "xq5", private=True, since="2020"),
        archive.assert_("Mei", "xq6", on="2024", sources=early),
        archive.assert_("Xqzed", "xq7", about=["me", "Mei"]),
        archive.set("me", "partner", "Xqzed", sources=said("I have a partner")),
        archive.link("Mei", "Xqzed", "xq8"),
        archive.link("me", "Xqzed"),
        archive.add_followup("xq9", "today", about=["Xqzed", "Mei"]),
        archive.add_followup("xq10", "today", source=diary[0][0], about=["Mei"]),
        archive.add_followup("xq11", "today", private=True),
        archive.capture("xq12", derived_from=early[0][0]),
    ]
    made += [
        archive.set("me", "salary", "xq13", corrects=made[2].id, yes=True),
        archive.flag(made[0].id, "xq14"),
        archive.note(made[3].id, "xq15", sources=said("a remark")),
    ]
    archive.set("Mei", "city", "Oslo", sources=diary)
    archive.reject(archive.set("Mei", "city", "Rome").id, reason="Xqzed says no")
    clock("2026-03-05T09:00:00Z")
    made.append(archive.add_entity("Xqzed", aliases=["Zed"], private=True))
    return [diary[0][0], early[0][0], *(record.id for record in made)]


def everything(reader, as_of):
    found = [reader.due(), reader.check()]
    for read in (reader.replay, reader.pending, reader.timeline, reader.entities):
        found.append(read(as_of=as_of))
    for name in ("me", "Mei"):
        found += [reader.history(name, as_of=as_of), reader.entity(name, as_of=as_of)]
    found += [reader.card("me", "Mei", as_of=as_of), reader.followups(closed=True, as_of=as_of)]
    found += [reader.replay(changed_since="2025", as_of=as_of), reader.log(0, as_of=as_of)]
    found += [reader.sql(f"SELECT * FROM {table}", as_of=as_of) for table in TABLES]
    return json.dumps(jsonable(found)).lower()


@pytest.mark.parametrize("as_of", [None, "2026-03-02"])
def test_no_read_gives_a_private_word_even_from_before_it_was_private(archive, secrets, as_of):
    owners, agents = everything(archive, as_of), everything(archive.for_agent(), as_of)
    assert [n for n in range(1, 16) if f"xq{n}" not in owners] == []
    assert "xq" not in agents
    assert "oslo" in agents
    assert "water the plants" in agents


def test_private_records_cannot_be_reached_by_id_name_or_value(archive, secrets):
    agent = archive.for_agent()
    reads = [(read, id) for id in secrets for read in (agent.show, agent.raw)]
    reads += [(read, name) for name in ("Zed", "Zedd") for read in (agent.replay, agent.history, agent.entity)]
    for read, target in reads:
        with pytest.raises(PuError) as caught:
            read(target)
        assert "xq" not in str(caught.value).lower()
    assert agent.entities(where={"salary": "xq13"}) == []


def test_a_write_does_not_answer_with_anything_private(archive, secrets):
    agent = archive.for_agent()
    answers = [
        agent.set("me", "salary", "100"),
        agent.set("Mei", "city", "Lima"),
        agent.assert_("Zed", "sings"),
        agent.flag("Mei", "really?", field="health"),
        agent.add_followup("call", "today", about=["Zed"]),
        agent.alias("Mei", "Zed"),
    ]
    assert "xq" not in json.dumps(jsonable(answers)).lower()
    assert answers[1].claim.relayed


def test_an_agent_cannot_get_at_a_private_entity_by_adding_or_linking_it(archive, secrets, refused):
    with refused("bad-name"):
        archive.for_agent().add_entity("Zed")
    with refused("bad-name"):
        archive.for_agent().link("Zed", "Mei")
    with refused("not-found"):
        archive.for_agent().revert(secrets[2])


def test_the_owner_is_told_where_privacy_reaches_further_or_less_far_than_they_may_think(archive):
    archive.set("Mei", "city", "Oslo")
    assert "agents can still see it" in archive.set("Mei", "city", "Oslo", private=True).remarks[0]
    assert "'Bo' is private too" in archive.set("Bo", "city", "Oslo", private=True).remarks[0]


def test_making_a_known_entity_private_can_be_undone(archive):
    archive.set("Mei", "city", "Oslo")
    (remark,) = archive.add_entity("Mei", private=True).remarks
    assert archive.for_agent().entities() == []
    archive.revert(remark.split()[-1].rstrip("`."))
    assert [entity.name for entity in archive.for_agent().entities()] == ["Mei"]
