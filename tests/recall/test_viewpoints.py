"""A read sees only its own part of the archive: what was recorded by then, and for an agent nothing private."""

import re

from pu import Archive, jsonable

QUESTIONS = ["where do I live", "Mira", "Bobby", "pottery last month", "Volvo", "Jonathon", "打击感", "zebra", "kiln"]


def test_as_of_gives_the_very_bytes_that_were_given_then(archive, keep, said, clock, pu):
    turns = ["Jonathan likes pottery", "Jonathan bought a kiln", "Bobby sold the blue whale", "Kyoto has maples"]
    keep(*({"text": text, "at": f"2026-02-10T10:0{n}", "session": "s"} for n, text in enumerate(turns)))
    keep("这个游戏的打击感太棒了", "a kiln in Kyoto")
    archive.set("me", "city", "Berlin", sources=said("I live in Berlin"))
    for name in ("Mira", "Kyoto", "Bobby", "Robert"):
        archive.add_entity(name)
    link = archive.link("Mira", "Kyoto")
    archive.set("me", "city", "Lisbon")
    then = "2026-03-02T09:00:00Z"
    clock(then)

    def read(*flags, seed):
        options = {"env": {"PYTHONHASHSEED": seed}, "stdin": "\n".join(QUESTIONS)}
        commands = [["ask", "--batch", "--explain", "--deep"], ["ask", "Mira"], ["survey"], ["trace", "Jonathan"]]
        return [pu(*command, *flags, **options).stdout for command in (*commands, ["gather", "Mira"])]

    before = read(seed=1)
    clock("2027-06-01T09:00:00Z")
    keep({"text": "Jonathon has a zebra and a kiln", "at": "2026-02-10T10:04", "session": "s"}, "Robert met Mira")
    archive.confirm(archive.set("me", "city", "Oslo").id)
    archive.assert_("Mira", "likes pottery", on="2026-02")
    archive.merge("Bobby", "Robert")
    archive.rename("Kyoto", "京都")
    archive.revert(link.id)
    archive.add_words("Volvo", "blue whale")
    archive.feedback(archive.ask("pottery").hits[-1].id, "helpful", "yes, that")
    archive.capture("Jonathan sold a kiln", corrects=archive.ask("bought").hits[0].id)
    assert read("--as-of", then, seed=2) == before
    assert all(now != old for now, old in zip(read(seed=1), before, strict=True))


def everything(archive):
    """What every read gives, without the ids and with times to the second."""
    questions = [*QUESTIONS, "Zelda", "Zeldda", "Ottilie", "Otilie", "clinic", "Zed", "Mira diagnosis", "2026-02", "me"]
    reads = {"survey": archive.survey(), "words": archive.learned_words(), "lexicon": archive.lexicon()}
    for question in questions:
        reads[f"ask {question}"] = archive.ask(question, deep=True, explain=True)
        reads[f"trace {question}"] = archive.trace(question)
    reads |= {f"gather {question}": archive.gather(question) for question in ("Mira", "Zelda", "how am I")}
    return {name: re.sub(r"\b[0-9a-f]{8,20}\b|(?<=:\d\d)\.\d+", "", str(jsonable(r))) for name, r in reads.items()}


def test_an_agent_reads_what_it_would_if_nothing_private_had_been_kept(archive, keep, tmp_path):
    without = Archive(tmp_path / "without")
    for one in (archive, without):
        notes = ["Mira has a kiln", "I feel happy at the kiln with Jonathan", "Jonathan likes pottery", "Any news?"]
        keep(*({"text": t, "at": f"2026-02-10T10:0{n}", "session": "s"} for n, t in enumerate(notes)), into=one)
        one.set("Mira", "employer", "Globex")
        one.set("me", "city", "Berlin")
    secrets = ["The clinic rang about Ottilie", "I feel sad for Ottilie", "I feel the kiln is Ottilie's"]
    keep(*({"text": t, "at": f"2026-02-10T10:1{n}", "session": "s"} for n, t in enumerate(secrets)), private=True)
    archive.capture("Zelda and Mira made pottery", at="2026-02-11")
    archive.add_entity("Zelda", private=True)
    archive.link("Mira", "Zelda", "confides in")
    archive.add_words("Zelda", "Zed")
    archive.set("Mira", "diagnosis", "asthma", private=True)
    archive.assert_("Mira", "had an operation", on="2026-02", private=True)
    archive.assert_("me", "owes Zelda money", on="2025")
    archive.flag("Mira", "Zelda says that she left", field="employer")
    archive.set("Mira", "employer", "a clinic", private=True)
    archive.add_followup("ring the clinic", "2026-03-02", private=True)
    assert everything(archive.for_agent()) == everything(without.for_agent())
    assert all(word in str(everything(archive)) for word in ("asthma", "confides", "owes", "rang", "left"))


def test_an_agent_is_not_told_the_private_value_that_replaced_a_public_one(archive, said):
    archive.set("me", "city", "Berlin", sources=said("I live in Berlin"))
    archive.set("me", "city", "Reykjavik", private=True, yes=True)
    old = archive.capture("The gate code is 1234")
    archive.capture("The gate code is 9876", corrects=old.id, private=True)
    agent = archive.for_agent()
    answer = agent.ask("where do I live")
    assert (answer.facts, [(hit.superseded, hit.current) for hit in answer.hits]) == ([], [(True, None)])
    assert not re.search("Reykjavik|9876", str((everything(agent), agent.ask("gate code"), agent.ask("Berlin"))))


def test_a_long_lived_archive_sees_what_another_has_written(archive, home, found):
    archive.capture("green tea")
    assert found("tea") == ["green tea"]
    Archive(home).capture("black tea", private=True)
    assert sorted(found("tea")) == ["black tea", "green tea"]
    assert [hit.text for hit in archive.for_agent().ask("tea").hits] == ["green tea"]
