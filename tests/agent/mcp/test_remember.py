"""personal_remember: one call keeps a message with all that follows from it, or keeps nothing."""

import json
import os

import pytest
import running
from mcp_wire import CTO, MANAGER, Agent, ids, plain

from pu.facts.remember_request import ClaimInput, RememberRequest

TOKEN = "ghp_" + "a1B2c3D4e5F6" * 3


@pytest.fixture
def agent(clock, monkeypatch):
    clock("2026-05-04T09:00:00Z")
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ID", "s1")
    return Agent()


def lines(home):
    return sum(path.read_bytes().count(b"\n") for path in home.glob("memory/*.jsonl"))


def hook(pu, prompt, session="s1"):
    event = {"hook_event_name": "UserPromptSubmit", "session_id": session, "prompt": prompt, "cwd": os.getcwd()}
    pu("hook", stdin=json.dumps(event))


def test_a_message_and_all_that_follows_from_it_are_one_transaction(agent, archive, home):
    reply = agent.remember(
        text="I met Mei in Oslo yesterday.\r\nShe likes tea, may have left Acme, and wants a call on Friday.",
        entities=[{"name": "Mei", "type": "person", "aliases": ["小梅"]}],
        links=[{"first": "Mei", "label": "lives in", "second": "Oslo"}],
        claims=[
            {"entity": "me", "about": ["Mei"], "value": "met Mei", "on": "yesterday", "quote": "I met Mei"},
            {"entity": "小梅", "field": "drink", "value": "tea", "quote": "likes tea"},
            {"entity": "Mei", "kind": "note", "value": "prefers calls", "quote": "a call", "layer": "evaluation"},
            {"entity": "Mei", "kind": "flag", "field": "employer", "value": "may have left", "quote": "left Acme"},
        ],
        followups=[{"text": "call Mei", "due": "Friday", "about": ["Mei"], "quote": "wants a call on Friday"}],
    )
    assert plain(reply)[:-1] == [
        "Kept as # (closed).",
        "Claims:",
        'APPLIED # me, Mei: "met Mei" (2026-05-03)',
        'APPLIED # Mei · drink: "tea" (as of 2026-05-04)',
        'APPLIED # Mei · employer · doubt: "may have left"',
        "Claims (evaluation):",
        'APPLIED # Mei · note · evaluation: "prefers calls"',
        "Follow-ups:",
        '# "call Mei" (due 2026-05-08, about Mei)',
    ]
    (capture,) = archive.log()
    assert (capture.via, capture.session, capture.role, "\r\n" in capture.text) == ("agent", "s1", "user", True)
    assert {(claim.source_layer, claim.relayed) for claim in archive.history("Mei")} == {("L2_CHAT", True)}
    mei = archive.entity("Mei").entity
    assert (mei.type, mei.aliases, [link.entity for link in mei.links]) == ("person", ["小梅"], ["Oslo"])
    assert (lines(home), archive.check(), archive.validate().status) == (1, [], "clean")


@pytest.mark.parametrize(
    ("claim", "said"),
    [
        ({"quote": "she is the CEO"}, "claims[1]: The quote 'she is the CEO' is not in"),
        ({"quote": None}, "claims[1].quote is missing. Add it. Exact words of the message."),
        ({"quote": " "}, "claims[1]: A quote is missing."),
        ({"yes": True}, "claims[1] takes no 'yes'."),
        ({"feild": "x"}, "Did you mean field?"),
        ({"source_layer": "USER_DIRECT"}, "Use one of L2_CHAT, L2_VOICE, AGENT_INFERENCE."),
        ({"layer": "hypothesis"}, "A field takes no layer. Only a statement or a note does"),
        ({"on": "2020"}, "A field takes no on."),
        ({"value": None}, "A field needs either a value or unset."),
        ({"value": ["CTO"]}, "claims[1].value is an array. Give a string."),
        ({"value": "\ud800"}, "not valid Unicode"),
        ({"since": "next friday-ish"}, "Error [bad-date]: claims[1]:"),
        ({"since": 2021, "until": 2020}, "`until` is not later than `since`."),
        ({"until": "2020"}, "Say when it began with `since`; to say that a value simply ended, use `unset`."),
        ({"confidence": 7}, "Give a number from 0 to 1."),
        ({"corrects": "ffffffff"}, "Use an [id] from a reply."),
        ({"field": None, "layer": "hypothesis"}, "Add evidence: [{capture, quote}] from another capture"),
    ],
)
def test_one_bad_claim_keeps_nothing_and_says_how_to_mend_it(claim, said, agent, home):
    agent.remember(**MANAGER)
    good = {"entity": "Newcomer", "value": "was seen", "quote": "I saw"}
    refusal = agent.refused("remember", text=CTO["text"], claims=[good, CTO["claims"][0] | claim])
    assert said in refusal and "--" not in refusal and "`pu " not in refusal
    assert (lines(home), len(running.contents(home / "sources"))) == (1, 1)


def test_the_library_caps_an_agents_authority_too(archive):
    claim = ClaimInput("me", "I live in Oslo", "Oslo", "city", source_layer="USER_DIRECT")
    (written,) = archive.remember(RememberRequest("I live in Oslo.", claims=[claim])).claims
    assert (written.status, written.claim.source_layer) == ("APPLIED", "L2_CHAT")


def test_a_key_makes_a_retry_safe_from_another_server(agent, archive, home, monkeypatch):
    call = MANAGER | {"key": "k", "followups": [{"text": "call Mei", "due": "tomorrow"}]}
    first = agent.remember(**call)
    monkeypatch.delenv("CLAUDE_CODE_SESSION_ID")
    again = Agent().remember(**call)
    assert (ids(again), lines(home)) == (ids(first), 1) and "nothing new was written" in again
    assert agent.refused("remember", **CTO, key="k").startswith("Error [key-reused]")


def test_a_skipped_message_leaves_no_trace_unless_the_agent_overrules(agent, archive, home):
    technical = "How do I remove a file?"
    assert "call again with keep: true" in agent.remember(text=technical, reason="a question", key="k")
    assert not home.exists()
    agent.remember(text=technical, keep=True, reason="asked to keep it")
    agent.remember(text=technical, claims=[{"entity": "me", "value": "is new to shells", "quote": "remove a file"}])
    assert [(capture.text, capture.tier) for capture in archive.log()] == [(technical, "full")] * 2


def test_a_footprint_is_light_and_left_once(agent, archive):
    claim = {"entity": "me", "value": "is playing Hades", "quote": "Hades", "footprint": True}
    for _ in range(2):
        assert "(closed, a footprint)" in agent.remember(text="Any tips for the second boss in Hades?", claims=[claim])
    assert [(claim.salience, len(claim.quotes)) for claim in archive.history("me")] == [(1, 1)]


def test_words_with_nothing_derived_are_kept_and_stay_open_in_their_own_session(agent, archive):
    assert plain(agent.remember(text="My dad died last week"))[0] == "Kept as # (still open)."
    assert plain(agent.check())[1] == '# 2026-05-04 user, relayed by an agent: "My dad died last week"'
    assert plain(agent.check(session="s2")) == ["Passed: this session has no open capture."]
    assert "Nothing is said about that capture" in agent.refused("remember", capture=archive.log()[0].id)
    assert "captured already" in agent.remember(text="My dad died last week", reason="nothing to add")
    assert (plain(agent.check())[0][:6], len(archive.log())) == ("Passed", 1)
    agent.remember(text="My dad died last week", reason="said again")
    assert len(archive.log()) == 2


def test_what_the_hook_has_just_captured_is_not_stored_twice(agent, archive, pu, clock):
    hook(pu, MANAGER["text"] + "\n", session="renamed")
    hook(pu, CTO["text"])
    assert "captured already" in agent.remember(**MANAGER)
    assert plain(agent.remember(capture=archive.log()[1].id, claims=CTO["claims"]))[0] == "Read from # (closed)."
    assert [capture.via for capture in archive.log()] == ["hook", "hook"] and archive.check() == []
    assert [claim.relayed for claim in archive.history("Mei")] == [False, False]
    clock("2026-05-05T09:00:00Z")
    assert "Kept as" in agent.remember(**CTO)


def test_words_about_a_private_entity_are_kept_once_and_give_nothing_away(agent, archive, pu):
    archive.add_entity("Mei", private=True)
    archive.set("Mei", "role", "spy")
    hook(pu, CTO["text"])
    outcome = agent.outcome("remember", **CTO, key="k", entities=[{"name": "Mei", "aliases": ["M"]}])
    assert plain(outcome.text)[1:] == ["Claims:", "# Recorded, for the person alone to see."] and not outcome.dialog
    assert plain(agent.remember(**CTO, key="k", entities=[{"name": "Mei", "aliases": ["M"]}]))[2].startswith("# Rec")
    assert (len(archive.log()), archive.check(), archive.entity("Mei").entity.aliases) == (2, [], [])
    assert [claim.status for claim in archive.history("Mei")] == ["APPLIED", "PROPOSED"]


def test_secrets_reach_no_file(agent, archive, home):
    words = f"My mum set up my laptop. My password is hunter2x9 and the token is {TOKEN}"
    quote = "My password is hunter2x9"
    for leak in (
        {"claims": [{"entity": "me", "value": "logs in with hunter2x9.", "quote": "my laptop"}]},
        {"followups": [{"text": f"rotate {TOKEN}", "due": "tomorrow"}]},
        {"entities": [{"name": "me", "aliases": ["hunter2x9"]}]},
    ):
        assert agent.refused("remember", text=words, **leak).startswith("Error [secret]")
    reply = agent.remember(text=words, claims=[{"entity": "me", "value": "has a laptop login", "quote": quote}])
    agent.feedback(id=ids(reply)[0], verdict="helpful", quote=f"yes, and it is {TOKEN}")
    assert "secrets masked" in reply and archive.log()[0].masked
    stored = b"".join(running.contents(home).values())
    assert b"My mum set up" in stored and b"hunter2" not in stored and TOKEN.encode() not in stored


def test_recalled_text_is_not_captured_again(agent, archive):
    agent.remember(**MANAGER)
    recalled = agent.entity(name="Mei")
    assert agent.refused("remember", text=recalled, keep=True).startswith("Error [recalled]")
    agent.remember(text=f"{recalled}\nMy sister knows her too.", reason="nothing new")
    assert [capture.text for capture in archive.log()] == [MANAGER["text"], "My sister knows her too."]


def test_text_and_two_photos_are_three_captures_each_closed_on_its_own(agent, archive, tmp_path):
    for name in ("dog.jpg", "lake.png"):
        (tmp_path / name).write_bytes(b"\x89\0" + name.encode())
    photos = [{"path": str(tmp_path / "dog.jpg"), "description": "A black dog."}, {"path": str(tmp_path / "lake.png")}]
    claim = {"entity": "Rex", "field": "colour", "value": "black", "quote": "black dog"}
    reply = agent.remember(text="Here is Rex.", attachments=photos, claims=[claim])
    assert plain(reply)[:3] == ["Kept as # (closed).", "Attachment # (closed).", "Attachment # (still open)."]
    message, _, lake = ids(reply)[:3]
    assert [(one.name, one.media) for one in archive.attachments(message)] == [
        ("dog.jpg", "image/jpeg"),
        ("lake.png", "image/png"),
    ]
    assert [(c.status, c.source_layer) for c in archive.history("Rex")] == [("PROPOSED", "AGENT_INFERENCE")]
    assert [capture.name for capture in archive.check()] == ["lake.png"]
    agent.remember(attachments=[{"capture": lake, "reason": "only scenery"}])
    assert (archive.check(), archive.raw(lake), archive.validate().status) == ([], b"\x89\0lake.png", "clean")


def test_an_attachment_must_be_a_file_that_may_be_read(agent, home, tmp_path):
    from pu.store.location import save_settings

    (tmp_path / "work").mkdir()
    (tmp_path / "work" / "plan.txt").write_text("plan")
    (tmp_path / "ok.txt").write_text("fine")
    save_settings(excluded=[str(tmp_path / "work")])
    for path, code in (("ok.txt", "bad-path"), (tmp_path, "no-file"), (tmp_path / "work" / "plan.txt", "excluded")):
        given = [{"path": str(tmp_path / "ok.txt")}, {"path": str(path)}]
        assert agent.refused("remember", text="My plan", attachments=given).startswith(f"Error [{code}]")
    assert running.contents(home) == {}


def test_a_hypothesis_rests_on_two_captures_and_stays_a_guess(agent, archive):
    earlier = archive.capture("Slept badly before the review.").id
    claim = {"entity": "me", "value": "reviews cost sleep", "layer": "hypothesis", "quote": "awake all night"}
    evidence = [{"capture": earlier, "quote": "Slept badly"}]
    agent.remember(text="I was awake all night.", claims=[claim | {"evidence": evidence}])
    (guess,) = archive.history("me")
    assert (guess.source_layer, [q.text for q in guess.quotes]) == (
        "AGENT_INFERENCE",
        ["awake all night", "Slept badly"],
    )


def test_an_assistants_words_are_no_source_of_facts(agent, archive):
    said = {"text": "You live in Oslo, and Mei does too.", "speaker": "assistant"}
    city = {"field": "city", "value": "Oslo", "quote": "Oslo"}
    assert agent.refused("remember", **said, claims=[city | {"entity": "me"}]).startswith("Error [assistant-source]")
    assert "\nPROPOSED " in agent.remember(**said, claims=[city | {"entity": "Mei"}])


def test_an_agent_neither_retypes_nor_merges(agent, archive):
    agent.remember(**MANAGER)
    archive.add_entity("Lin")
    reply = agent.remember(text="Mei is Lin.", entities=[{"name": "Mei", "type": "place", "aliases": ["Lin"]}])
    assert "keeps its type, person" in reply and "Only the person merges two" in reply and "(closed)" in reply
    assert [(e.name, e.type, e.aliases) for e in archive.entities()] == [("Lin", None, []), ("Mei", "person", [])]


def test_going_through_a_capture_twice_adds_nothing(agent, archive, home):
    capture = archive.capture(MANAGER["text"], session="s1").id
    for _ in range(2):
        agent.remember(capture=capture, claims=MANAGER["claims"], followups=[{"text": "call", "due": "Friday"}])
    assert lines(home) == 2


def test_an_error_gives_back_a_quote_that_looks_like_a_flag_unchanged(agent):
    quote = "git log --since May"
    claim = {"entity": "me", "value": "reads the log", "quote": quote}
    error = agent.refused("remember", text="My sister taught me to read the log.", claims=[claim], keep=True)
    assert error.startswith("Error [quote-not-in-source]") and quote in error
