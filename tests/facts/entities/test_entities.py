"""Names, merges, links, mentions and field aliases."""

import pytest


def names(archive, **options):
    return [entity.name for entity in archive.entities(**options)]


def test_after_a_merge_every_name_works_and_an_earlier_as_of_shows_two(archive, clock, fields):
    archive.add_entity("Mei", type="person", aliases=["小梅"])
    archive.add_entity("Lin", aliases=["Dr Lin"])
    archive.set("Mei", "city", "Oslo")
    archive.set("Lin", "role", "chef")
    clock("2026-03-05T09:00:00Z")
    merge = archive.merge("Lin", "Mei")
    assert [fields(name) for name in ("mei", "小梅", "Lin", "DR  LIN")] == [{"city": "Oslo", "role": "chef"}] * 4
    assert archive.set("Mei", "role", "pilot").status == "PROPOSED"
    assert (names(archive), names(archive, as_of="2026-03-04")) == (["Mei"], ["Lin", "Mei"])
    archive.revert(merge.id)
    assert (fields("Mei"), fields("Lin")) == ({"city": "Oslo"}, {"role": "chef"})


def test_a_merge_points_out_values_that_disagree(archive):
    archive.set("Mei", "城市", "Oslo")
    archive.set("Lin", "city", "Rome")
    assert archive.merge("Mei", "Lin").remarks == [
        "They differ on 城市: 'Oslo' and 'Rome'. The one that starts later holds."
    ]


def test_the_owner_stays_me_and_a_person(archive, fields, refused):
    archive.set("Sam", "city", "Oslo")
    assert archive.merge("me", "Sam").name == "me"
    assert fields("我") == fields("Sam") == {"city": "Oslo"}
    archive.add_entity("Bo")
    with refused("bad-name"):
        archive.alias("Bo", "Me")
    with refused("bad-type"):
        archive.set_type("me", "place")


def test_a_name_that_fits_two_lists_both_and_an_id_tells_them_apart(archive, refused, fields):
    person, place = (archive.add_entity("Jordan", type=kind).id[:8] for kind in ("person", "place"))
    with refused("ambiguous-entity") as caught:
        archive.set("jordan", "size", "big")
    assert f"Jordan (person, {person}); Jordan (place, {place})" in str(caught.value)
    archive.set(place, "size", "big")
    assert (fields(person), fields(place)) == ({}, {"size": "big"})


def test_the_id_of_something_else_does_not_become_a_name(archive, refused):
    claim = archive.set("Mei", "city", "Oslo").id
    with refused("bad-name"):
        archive.set(claim[:8], "city", "Rome")


def test_a_new_name_close_to_a_known_one_is_pointed_out(archive, refused):
    archive.add_entity("Mei Lin")
    archive.add_entity("Jonathan")
    assert "close to 'Jonathan'" in archive.assert_("Jonahtan", "sings").remarks[0]
    assert archive.assert_("Bo", "sings").remarks == []
    archive.add_followup("call", "tomorrow", about="Mei")
    assert "'Mei' is a new entity, close to 'Mei Lin'" in archive.notices[-1]
    with refused("no-entity") as caught:
        archive.replay("Mei Lim")
    assert caught.value.hint.startswith("Did you mean Mei Lin")


def test_names_types_and_links_can_be_reverted(archive, refused):
    entity = archive.add_entity("Mei")
    changes = [archive.rename("Mei", "Lin"), archive.alias("Mei", "小梅"), archive.set_type("Mei", "person")]
    changes.append(archive.link("Mei", "Oslo", "lives in"))
    assert archive.link("Lin", "oslo", "lives in")[::2][:2] == (changes[-1].id, False)
    (picture,) = archive.replay("Mei").entities
    assert (picture.name, picture.aliases, picture.type) == ("Lin", ["Mei", "小梅"], "person")
    assert [link[1::2] for link in archive.replay("Oslo").entities[0].links] == [("Lin", "lives in")]
    for change in changes:
        archive.revert(change.id)
    (picture,) = archive.replay("Mei").entities
    assert (picture.name, picture.aliases, picture.type, picture.links) == ("Mei", [], None, [])
    with refused("not-revertible"):
        archive.revert(entity.id)


@pytest.mark.parametrize(
    ("text", "made"),
    [
        ("lunch with @Mei, @Bo's dog and @{Anna Berg}.", ["Anna Berg", "Bo", "Mei"]),
        ("和@{小王}吃饭，@Mei也来了", ["Mei", "小王"]),
        ("mail mei@example.com, see https://x.example/@mei or `@code`\n@property\n", []),
    ],
)
def test_at_names_in_a_typed_note_make_entities(archive, text, made):
    assert archive.capture(text).text == text
    archive.capture("hello @Stranger", speaker="Bo")
    assert names(archive) == made


def test_a_capture_is_linked_to_a_name_from_when_the_later_of_them_was_recorded(archive, clock):
    for text in ("Mei's birthday", "a meiosis lecture", "小梅来了"):
        archive.capture(text)
    clock("2026-03-03T09:00:00Z")
    archive.add_entity("Mei")
    clock("2026-03-05T09:00:00Z")
    archive.alias("Mei", "小梅")
    archive.capture("saw MEI")
    linked = [[c.text for c in archive.log(entity="Mei", as_of=day)] for day in ("2026-03-02", "2026-03-04", None)]
    assert linked == [[], ["Mei's birthday"], ["Mei's birthday", "小梅来了", "saw MEI"]]


def test_a_field_is_shown_as_first_written_under_any_of_its_names(archive, fields):
    archive.set("Mei", "公司", "Acme")
    archive.set("Mei", "Works_at", "Globex", yes=True)
    archive.set("Mei", "car", "Fiat")
    alias = archive.alias_field("car", "vehicle")
    assert archive.alias_field("Vehicle", "car") is None
    assert archive.set("Mei", "vehicle", "Saab", yes=True).held[0].value == "Fiat"
    assert fields("Mei") == {"公司": "Globex", "car": "Saab"}
    archive.revert(alias)
    assert fields("Mei") == {"公司": "Globex", "car": "Fiat", "vehicle": "Saab"}


def test_where_looks_at_the_values_that_hold(archive):
    archive.set("Mei", "employer", "Acme", since="2019")
    archive.set("Mei", "employer", "Globex", since="2024", yes=True)
    archive.set("Bo", "公司", "ACME")
    assert [names(archive, where={"company": "acme"}, on=on) for on in (None, "2020")] == [["Bo"], ["Mei"]]


def test_a_card_shows_what_two_share_and_stores_nothing_twice(archive):
    met = archive.assert_("Mei", "met at school", about="Bo")
    archive.note(met.id, "or was it camp")
    for name in ("Mei", "Bo"):
        archive.set(name, "city", "Oslo")
        archive.link(name, "Choir")
    archive.assert_("Mei", "sings")
    card = archive.card("Mei", "Bo")
    assert (card.shared, card.common, [c.id for c in card.claims["fact"]]) == ({"city": "Oslo"}, ["Choir"], [met.id])
    assert [claim.id for claim in archive.entity("Bo").entity.statements["fact"]] == [met.id]
