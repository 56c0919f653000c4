"""An honest call is not refused over a slip, and what is stored is still true to the words."""

import pytest
from mcp_wire import CTO, MANAGER, Agent, ids, plain


@pytest.fixture
def agent(clock):
    clock("2026-05-04T09:00:00Z")
    return Agent()


def statement(quote, **more):
    return {"entity": "me", "value": "something", "quote": quote} | more


@pytest.mark.parametrize(
    ("written", "copied"),
    [
        ("I’m Mei’s tutor", "I'm Mei's tutor"),
        ("I'm here", "i’m HERE"),
        ("she said “never” – twice…", "She said 'never' - twice..."),
        ("moved to\r\n  Oslo\u00a0today", " moved to Oslo today"),
        ("我在ＩＢＭ上班，很忙。", "我在 IBM 上班, 很忙."),
        ("cafe\u0301 Große", "Café große"),
    ],
)
def test_a_quote_that_differs_in_form_is_stored_as_the_source_has_it(written, copied, agent, archive):
    followup = {"text": "ask", "due": "tomorrow", "quote": copied}
    reply = agent.remember(text=f"İ ﬁnd: {written} Yes.", claims=[statement(copied)], followups=[followup])
    (claim,) = archive.history("me")
    (quote,) = claim.quotes
    assert archive.raw(quote.capture)[quote.start : quote.start + quote.size] == written.encode()
    assert archive.followups()[0].context == written
    agent.feedback(id=claim.id, verdict="helpful", quote=copied, capture=ids(reply)[0])
    assert archive.validate().status == "clean"


@pytest.mark.parametrize("copied", ["I am now here", "I am not nowhere", "I am … near Oslo", "I am nowhere near Olso"])
def test_other_words_are_refused_with_the_nearest_passage_and_no_id(copied, agent, home):
    text = "My sister called. I am nowhere near Oslo. It rains."
    for part in ({"claims": [statement(copied)]}, {"followups": [{"text": "go", "due": "Friday", "quote": copied}]}):
        refusal = agent.refused("remember", text=text, **part)
        assert f'{copied!r} is not in the message. The nearest passage is "I am nowhere near Oslo.".' in refusal
    assert "nearest" not in agent.refused("remember", text=text, claims=[statement("zebra")])
    assert not list(home.glob("memory/*.jsonl"))


def test_relative_dates_count_from_when_the_words_were_said(agent, archive):
    words = "I ran today, moved to Oslo last year, and see Mei next week."
    parts = {
        "claims": [
            statement("I ran today", on="today"),
            {"entity": "me", "field": "city", "value": "Oslo", "since": "last year", "quote": "moved to Oslo"},
        ],
        "followups": [{"text": "see Mei", "due": "next week"}],
    }
    agent.remember(text=words, at="2023-03-08T10:00:00Z", **parts)
    for _ in range(2):  # The second time, the same words are named by their capture.
        assert [claim.dates() for claim in archive.history("me")] == ["2023-03-08", "since 2022"]
        assert [followup.due.calendar() for followup in archive.followups()] == ["2023-03-13"]
        agent.remember(capture=archive.log()[0].id, **parts)


@pytest.mark.parametrize(
    ("said", "on", "stored"),
    [("2023-03", "today", "~2023-03"), ("2023", "yesterday", "~2023"), ("2023-03", "last year", "2022")],
)
def test_a_relative_date_is_no_more_exact_than_the_date_of_the_words(said, on, stored, agent, archive):
    agent.remember(text="I ran.", at=said, claims=[statement("I ran", on=on)])
    assert archive.history("me")[0].dates() == stored


def test_words_with_no_date_give_no_relative_date(agent, archive, tmp_path):
    (tmp_path / "old.jsonl").write_text('{"text": "I ran today."}\n')
    archive.import_files(tmp_path / "old.jsonl")
    capture = archive.log()[0].id
    for on in ("today", "this year", "5 March"):
        assert "no date to count" in agent.refused("remember", capture=capture, claims=[statement("I ran", on=on)])
    assert "(2020-03)" in agent.remember(capture=capture, claims=[statement("I ran", on="March 2020")])


def test_a_type_that_pu_lacks_becomes_the_nearest_or_none(agent, archive):
    types = {"Rex": "pet", "Acme": "Company", "Hades": "video game", "Mei": "Person", "Zork": "gizmo"}
    reply = agent.remember(text="My things.", entities=[{"name": name, "type": type} for name, type in types.items()])
    assert {entity.name: entity.type for entity in archive.entities()} == {
        "Rex": "object",
        "Acme": "organization",
        "Hades": "game",
        "Mei": "person",
        "Zork": None,
    }
    assert "'Rex' has the type object, the nearest to 'pet'." in reply and "'Zork' is kept with no type" in reply
    assert "Note" not in agent.remember(text="Rex again.", entities=[{"name": "Rex", "type": "pet"}])


def test_unsetting_a_field_that_has_no_value_changes_nothing_and_the_rest_is_kept(agent, archive):
    unset = {"entity": "Lin", "field": "car", "unset": True, "quote": "sold her car"}
    call = {"text": "Lin sold her car.", "claims": [unset, statement("Lin sold")], "key": "k"}
    call["followups"] = [{"text": "offer a lift", "due": "Friday"}]
    reply = agent.remember(**call)
    assert "'Lin' has no 'car', so there was nothing to unset." in reply and "(closed)" in reply
    assert ids(agent.remember(**call)) == ids(reply)
    assert ([entity.name for entity in archive.entities()], archive.validate().status) == (["me"], "clean")


@pytest.mark.parametrize("first", ["my mother", "妈妈", "Mom"])
def test_the_words_for_one_relative_are_one_entity(first, agent, archive):
    names = [first, "my mother", "妈妈", "mom", "我妈", "My Mum"]
    for number, name in enumerate(names):
        claim = {"entity": name, "field": "city" if number == 0 else f"f{number}", "value": "Oslo", "quote": "Oslo"}
        agent.remember(text=f"Oslo {number}", claims=[claim])
    assert [entity.name for entity in archive.entities()] == [first]
    for name in names:
        assert 'city: "Oslo"' in agent.entity(name=name)
    for question in ("where does my mom live", "which city is my mother in", "妈妈住在哪个城市"):
        assert 'city: "Oslo"' in agent.ask(question=question)
    assert "Facts" not in agent.ask(question="tell me about my mother-in-law")


def test_a_relative_is_not_confused_with_a_name_or_anothers_relative(agent, archive):
    others = ["mom", "Ma", "Ana's mom", "mother-in-law", "sister"]
    archive.link("me", "Jo", "sister")
    archive.link("me", "Piet", "father")
    agent.remember(text="My family.", entities=[{"name": name} for name in (*others, "my dad")])
    assert {entity.name for entity in archive.entities()} - {"me"} == {*others, "Jo", "Piet"}


def test_another_word_for_a_private_relative_gives_nothing_away(agent, archive):
    archive.add_entity("Mom", private=True)
    archive.set("Mom", "city", "Oslo")
    reply = agent.remember(text="妈妈病了", claims=[{"entity": "妈妈", "value": "病了", "quote": "病了"}])
    assert "for the person alone to see" in reply and len(archive.history("Mom")) == 2
    assert "Oslo" not in agent.ask(question="where does my mother live") + agent.outcome("entity", name="mum").text


@pytest.mark.parametrize(
    ("text", "quote", "status"),
    [
        ("I live in Oslo now.", "I live in Oslo", "PROPOSED"),
        ("I'm living in Oslo now.", "Oslo", "PROPOSED"),
        ("我搬到Oslo了", "搬到Oslo", "PROPOSED"),
        ("I hear you live in Oslo now.", "you live in Oslo", "APPLIED"),
        ("I am well. Welcome to Oslo!", "Welcome to Oslo", "APPLIED"),
    ],
)
def test_another_speakers_i_is_not_taken_for_the_owner(text, quote, status, agent, archive):
    claim = {"entity": "me", "field": "city", "value": "Oslo", "quote": quote}
    for _ in range(2):  # Sending it again does not confirm it.
        reply = agent.remember(text=text, speaker="Ana", claims=[claim, claim | {"entity": "Ana"}])
        assert [one.status for one in archive.history("me") + archive.history("Ana")] == [status, "APPLIED"]
        assert ("It waits because its quote is 'Ana' speaking of themselves." in reply) == (status == "PROPOSED")


def test_a_claim_that_is_merely_similar_is_not_called_held_already(agent):
    agent.remember(text="I play chess.", claims=[statement("chess", value="plays chess on Mondays")])
    reply = agent.remember(text="I teach chess.", claims=[statement("chess", value="teaches chess on Mondays")])
    assert plain(reply)[-1] == '  related, not the same: # me: "plays chess on Mondays" (APPLIED)'


def test_a_trace_advises_whichever_of_n_and_the_budget_cut_it(agent, archive):
    for number in range(12):
        archive.capture(f"Walk number {number} " + "by the lake " * 10, at="2024-03-05")

    def last_line(**given):
        return plain(agent.trace(clue="March 2024", **given))[-1]

    assert last_line() == "Left out: window 2. A larger n, or a shorter period, shows more."
    assert last_line(n=4, budget=600).endswith("shows more. So does a larger budget.")
    assert last_line(n=12, budget=600).endswith(". A larger budget shows more.")
    assert "Left out" not in last_line(n=12)


def test_every_read_says_that_a_change_waits_and_how_the_person_decides(agent, archive):
    agent.remember(**MANAGER)
    proposal = ids(agent.remember(**CTO))[1]
    archive.set("Mei", "role", "spy", private=True)
    reads = {
        "survey": {},
        "ask": {"question": "weather"},
        "gather": {"question": "weather"},
        "trace": {"clue": "2020"},
        "entity": {"name": "me"},
        "check": {},
    }
    line = "Proposals waiting: 1, listed by personal_open. Tell the person: only they decide, by running `pu pending`"
    assert [tool for tool, given in reads.items() if line not in getattr(agent, tool)(**given, budget=500)] == []
    assert 'proposed, not yet true #: "CTO"' in "".join(plain(agent.ask(question="Mei's role")))
    archive.confirm(proposal)
    assert [tool for tool, given in reads.items() if "pu pending" in getattr(agent, tool)(**given)] == []


def test_an_import_of_hundreds_is_read_whole_in_a_few_pages_with_one_write_each(agent, archive, tmp_path):
    texts = [f"Day {number}: I saw bird {number}." + " It sang." * (number % 30) for number in range(453)]
    (tmp_path / "diary.csv").write_text("text\n" + "\n".join(texts))
    archive.import_files(tmp_path / "diary.csv")
    seen, pages = [], 0
    while captures := ids(page := agent.check(unread=True)):
        read = [line.split(": ", 1)[1].strip('"') for line in plain(page)[1:-1]]
        first = {"capture": captures[0], "claims": [statement("I SAW BIRD", value=read[0][:20])]}
        receipt = agent.remember(readings=[first, *({"capture": id} for id in captures[1:])])
        assert f"Read: {len(read)}. Cues: 0. Claims applied: 1." in receipt
        seen, pages = seen + read, pages + 1
    assert (seen, pages) == (texts, 10)
