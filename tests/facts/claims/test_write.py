"""Quotes, repeats, layers, footprints, doubts, retries and refusals."""

import pytest


def test_berlin_paris_berlin_is_three_claims(archive):
    ids = [archive.set("me", "city", city, yes=True).id for city in ("Berlin", "Paris", "Berlin")]
    chain = [(claim.status, claim.superseded_by) for claim in archive.history("me", "city")]
    assert chain == [("SUPERSEDED", ids[1]), ("SUPERSEDED", ids[2]), ("APPLIED", None)]


def test_statements_hold_side_by_side_even_from_one_message(archive):
    source = archive.capture("She likes tea and is allergic to nuts").id
    texts = ["likes tea", "allergic to nuts", "plays cello", "plays chess"]
    written = [archive.assert_("Mei", text, sources=[(source, text)] * (text in texts[:2])) for text in texts]
    assert [claim.value for claim in archive.replay("Mei").entities[0].statements["fact"]] == texts
    assert [claim.value for claim in written[-1].held] == ["plays cello"]


def test_one_fact_from_four_messages_is_one_claim_with_four_quotes(archive, said):
    sources = [said(f"{n}: I live in Oslo", "in Oslo") for n in range(4)]
    outcomes = [archive.set("me", "city", "Oslo", sources=source).outcome for source in [*sources, sources[0]]]
    assert outcomes == ["new", "evidence", "evidence", "evidence", "known"]
    (claim,) = archive.history("me")
    assert [(quote.capture, quote.text) for quote in claim.quotes] == [source[0] for source in sources]


def test_reading_old_words_again_adds_nothing(archive, said):
    old = said("I live in Oslo", at="2019")
    first = archive.set("me", "city", "Oslo", sources=old)
    archive.set("me", "city", "Rome", since="2024", yes=True)
    assert archive.set("me", "city", "Oslo", sources=old)[:3] == (first.id, "SUPERSEDED", "known")


def test_another_spelling_is_the_same_value_unless_the_owner_insists(archive, fields):
    archive.set("Mei", "employer", "acme")
    again = archive.set("Mei", "employer", "ACME")
    assert (again.outcome, again.remarks) == ("evidence", ["It stays spelt 'acme'. To change the spelling, add --yes."])
    archive.set("Mei", "employer", "ACME", yes=True)
    assert fields("Mei") == {"employer": "ACME"}


def test_the_same_event_on_two_dates_is_two_events(archive):
    assert [archive.assert_("me", "ran", on=on).outcome for on in ("2019", "2020", "2019")] == [
        "new",
        "new",
        "evidence",
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "gb18030"])
def test_a_quote_is_a_range_of_the_sources_bytes(archive, encoding):
    source = archive.capture("我们上个月搬到了上海，现在住在浦东。\r\n".encode(encoding))
    (quote,) = archive.set("me", "city", "上海", sources=[(source.id, "搬到了上海")]).claim.quotes
    assert quote.text == archive.raw(source.id)[quote.start :][: quote.size].decode(source.encoding) == "搬到了上海"


@pytest.mark.parametrize(
    ("quote", "code"),
    [("in Rome", "quote-not-in-source"), ("in oslo", "quote-not-in-source"), (" ", "no-quote"), ("", "no-quote")],
)
def test_words_that_are_not_in_the_source_are_refused(archive, refused, quote, code):
    source = archive.capture("I live in Oslo").id
    with refused(code):
        archive.set("Newcomer", "city", "Oslo", sources=[(source, quote)])


@pytest.mark.parametrize("exists", [False, True])
@pytest.mark.parametrize(
    ("options", "code"),
    [
        ({"since": "next friday-ish"}, "bad-date"),
        ({"since": ""}, "bad-date"),
        ({"since": "03/04/2024"}, "ambiguous-date"),
        ({"since": "2024", "until": "2024"}, "bad-date"),
        ({"until": "2020"}, "bad-date"),
        ({"confidence": 1.1}, "bad-number"),
        ({"confidence": float("nan")}, "bad-number"),
        ({"confidence": None}, "bad-number"),
        ({"salience": 4}, "bad-number"),
        ({"source_layer": "GOSSIP"}, "usage"),
        ({"source_layer": ""}, "usage"),
        ({"key": " "}, "usage"),
        ({"corrects": ""}, "usage"),
        ({"corrects": "0123abcd"}, "not-found"),
        ({"sources": [("0123abcd", "x")]}, "not-found"),
        ({"sources": ("0123abcd", "x")}, "usage"),
        ({"value": " "}, "empty"),
        ({"field": None}, "empty"),
        ({"entity": ""}, "empty"),
        ({"value": "\ud800"}, "bad-text"),
        ({"value": "x" * 4097}, "over-limit"),
    ],
)
def test_a_bad_request_writes_nothing(archive, refused, exists, options, code):
    if exists:
        archive.capture("hello")
    with refused(code):
        archive.set(**{"entity": "Mei", "field": "city", "value": "Oslo"} | options)


def test_a_key_makes_a_retry_safe_on_any_later_day(archive, clock, refused):
    def write_all():
        claim = archive.set("Mei", "city", "Oslo", since="yesterday", key="a")
        loop = archive.add_followup("call", "tomorrow", key="b")
        return claim.id, loop.id, archive.revert(claim.id, key="c").status

    first = write_all()
    clock("2026-03-05T09:00:00Z")
    assert write_all() == first == (*first[:2], "REJECTED")
    assert (len(archive.history("Mei")), len(archive.followups()), len(archive.log())) == (1, 1, 2)
    with refused("key-reused"):
        archive.set("Mei", "city", "Rome", since="yesterday", key="a")


def test_layers_are_kept_apart(archive):
    for layer in ("fact", "evaluation", "explanation", "unconfirmed"):
        archive.assert_("Mei", "is busy", layer=layer, on="2025")
    statements = archive.replay("Mei").entities[0].statements
    assert {layer: [claim.layer for claim in claims] for layer, claims in statements.items()} == {
        layer: [layer] * (layer != "hypothesis") for layer in statements
    }
    assert [event.claim.layer for event in archive.timeline().events] == ["fact"]


def test_a_hypothesis_needs_two_captures_and_then_takes_evidence_for_and_against(archive, said, refused, fields):
    one, two, three, counter = (said(text) for text in ("slept badly", "no sleep again", "up at 3", "slept well"))
    with refused("weak-hypothesis"):
        archive.assert_("me", "is stressed", layer="hypothesis", sources=[*one, (one[0][0], "badly")])
    guess = archive.assert_("me", "is stressed", layer="hypothesis", sources=one + two)
    archive.assert_("me", "is stressed", layer="hypothesis", sources=three)
    archive.assert_("me", "is stressed", layer="hypothesis", sources=one, against=[counter[0][0]])
    archive.confirm(guess.id)
    (claim,) = archive.history("me")
    assert (claim.layer, claim.source_layer, len(claim.quotes)) == ("hypothesis", "AGENT_INFERENCE", 3)
    assert (claim.against, fields("me")) == ([counter[0][0]], {})


def test_an_assistants_words_are_no_source_for_a_fact_about_the_user(archive, said, refused):
    reply = said("You live in Oslo", role="assistant")
    for source in (reply, said("lives in Oslo", derived_from=reply[0][0])):
        with refused("assistant-source"):
            archive.set("me", "city", "Oslo", sources=source)
        with refused("assistant-source"):
            archive.assert_("Oslo", "is home", about=["me"], sources=source)
    assert archive.assert_("me", "lives in Oslo", layer="unconfirmed", sources=reply).status == "APPLIED"
    assert archive.assert_("Oslo", "is a city", sources=reply).status == "APPLIED"


def test_a_footprint_is_one_light_claim_and_none_if_it_is_known(archive, said, refused):
    source = said("Any tips for Hades or Celeste?", session="s")
    first = archive.assert_("me", "is playing Hades", footprint=True, sources=source)
    assert first.claim.salience == 1
    with refused("second-footprint"):
        archive.assert_("me", "is playing Celeste", footprint=True, sources=source)
    with refused("bad-number"):
        archive.assert_("me", "is playing Go", footprint=True, salience=2)
    again = archive.assert_("me", "plays Hades", footprint=True, sources=said("Hades again", session="s"))
    assert (again.id, again.outcome, len(archive.history("me")), archive.check("s")) == (first.id, "known", 1, [])


def test_a_doubt_stands_beside_its_field_or_claim_until_resolved(archive, refused):
    value = archive.set("Mei", "city", "Oslo").id
    on_field, on_claim = archive.flag("Mei", "moved?", field="城市").id, archive.flag(value[:8], "misheard?").id
    note = archive.note(value, "from her card").id

    def beside():
        claim = archive.replay("Mei").entities[0].fields["city"]
        return {remark.id for remark in claim.flags + claim.notes}

    assert beside() == {on_field, on_claim, note}
    assert [archive.resolve(on_field).changed, archive.resolve(on_field).changed] == [True, False]
    assert beside() == {on_claim, note}
    archive.revert(on_field)
    assert beside() == {on_field, on_claim, note}
    assert [claim.kind for claim in archive.history("Mei", "city")] == ["PATCH", "FLAG", "FLAG", "ANNOTATE"]
    with refused("not-a-flag"):
        archive.resolve(value)


def test_a_sessions_capture_is_open_until_something_rests_on_it_or_a_reason_is_given(archive, tmp_path, refused):
    photos = [tmp_path / "a.jpg", tmp_path / "b.jpg"]
    for photo in photos:
        photo.write_bytes(photo.name.encode())
    archive.capture("a typed note")
    archive.capture("elsewhere", session="other")
    text = archive.capture("my new cat", session="s", attach=photos).id
    first, second = (photo.id for photo in archive.attachments(text))
    assert [capture.id for capture in archive.check("s")] == [text, first, second]
    archive.assert_("me", "has a cat", sources=[(text, "new cat")])
    archive.capture("a grey cat", derived_from=first, session="s")
    assert [capture.id for capture in archive.check("s")] == [second]
    with refused("empty"):
        archive.close(second, " ")
    with refused("usage"):
        archive.check("")
    assert [archive.close(second, "the same cat").changed for _ in range(2)] == [True, False]
    assert (archive.check("s"), [capture.text for capture in archive.check()]) == ([], ["elsewhere"])


def test_a_statement_shows_the_field_that_it_speaks_of(archive):
    archive.set("me", "employer", "Acme Steel")
    archive.set("me", "game", "Hollow Knight")
    assert [claim.field for claim in archive.assert_("me", "is bored at Acme Steel").held] == ["employer"]
    assert archive.assert_("me", "Hollow Knight", footprint=True).outcome == "known"


def test_loose_arguments_never_put_a_malformed_record_in_the_ledger(archive, refused):
    archive.assert_("Mei", "sings", about="Bo", footprint=1, private=0, basis="", phase="")
    archive.add_entity("Lin", private=1, aliases="Dr Lin")
    archive.add_entity("Bo", private=1)
    archive.add_followup("call", "today", private=1)
    archive.set_policy("L2_FORM", 1)
    with refused("usage"):
        archive.add_entity("Ann", type="")
    assert [(e.name, e.aliases) for e in archive.entities()] == [("Bo", []), ("Lin", ["Dr Lin"]), ("Mei", [])]
    assert archive.validate().status == "clean"
