"""Two contact cards are one person only on evidence."""

import pytest


def address_book(path, *cards):
    path.write_text("".join(f"BEGIN:VCARD\nVERSION:3.0\n{card}\nEND:VCARD\n" for card in cards), encoding="utf-8")
    return path


def people(archive):
    found = [entity for entity in archive.replay().entities if entity.fields]
    return sorted(sorted(claim.value for claim in entity.fields.values()) for entity in found)


def import_both(archive, tmp_path, cards, files):
    books = [cards] if files == 1 else [cards[:1], cards[1:]]
    for number, book in enumerate(books):
        archive.import_files(address_book(tmp_path / f"{number}.vcf", *book))


BANKER = "FN:Wang Wei\nUID:a1\nTEL:555-0101\nORG:Alder Bank"
UNCLE = "FN:Wang Wei\nUID:b2\nTEL:555-0202\nBDAY:1961-04-09"
EDWARD = "FN:Tom Edward Hale\nN:Hale;Tom;Edward;;\nTEL:555-0101"
TOM = "FN:Tom Hale\nN:Hale;Tom;;;\nBDAY:1950-01-20"


@pytest.mark.parametrize("files", [1, 2])
@pytest.mark.parametrize(
    ("cards", "expected"),
    [
        ([BANKER, UNCLE], [["1961-04-09", "555-0202"], ["555-0101", "Alder Bank"]]),
        ([EDWARD, TOM], [["1950-01-20"], ["555-0101"]]),
        ([TOM, EDWARD], [["1950-01-20"], ["555-0101"]]),
        (["FN:王伟\nTEL:13800000001", "FN:王伟\nEMAIL:w@example.org"], [["13800000001"], ["w@example.org"]]),
        (["FN:Al\nORG:Hive\nTEL:555-01", "FN:Al\nORG:Hive\nTEL:555-02"], [["555-01", "Hive"], ["555-02", "Hive"]]),
        (
            ["FN:Al\nUID:1\nTEL:555-0101\nBDAY:1950-01-20", "FN:Al\nUID:2\nTEL:555-0101\nBDAY:1980-02-02"],
            [["1950-01-20", "555-0101"], ["1980-02-02", "555-0101"]],
        ),
    ],
)
def test_namesakes_stay_apart(archive, tmp_path, cards, expected, files):
    import_both(archive, tmp_path, cards, files)
    assert people(archive) == expected
    assert not any(capture.corrected_by for capture in archive.log())


@pytest.mark.parametrize("files", [1, 2])
@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("UID:a1", "UID:a1"),
        ("EMAIL:Al@example.org", "EMAIL:al@example.org"),
        ("TEL:+44 7700 900123", "TEL:07700900123"),
    ],
)
def test_a_uid_an_email_or_a_phone_makes_two_cards_one_person(archive, tmp_path, first, second, files):
    import_both(archive, tmp_path, [f"FN:Al\n{first}\nORG:Hive", f"FN:Al\n{second}\nTITLE:Keeper"], files)
    (values,) = people(archive)
    assert {"Hive", "Keeper"} <= set(values)


def test_a_card_joins_a_person_who_had_none_and_an_edit_in_the_same_file_is_proposed(archive, tmp_path):
    archive.set("Al", "city", "Leeds")
    archive.import_files(address_book(tmp_path / "a.vcf", "FN:Al\nTEL:555-0101"))
    assert archive.import_files(address_book(tmp_path / "a.vcf", "FN:Al\nTEL:555-0202")).proposed == 1
    assert people(archive) == [["555-0101", "Leeds"]]


def test_a_namesake_added_before_a_card_neither_replaces_nor_doubles_it(archive, tmp_path):
    archive.import_files(address_book(tmp_path / "a.vcf", "FN:Al\nTEL:555-0101"))
    result = archive.import_files(address_book(tmp_path / "a.vcf", "FN:Al\nTEL:555-0202", "FN:Al\nTEL:555-0101"))
    assert (result.added, people(archive)) == (1, [["555-0101"], ["555-0202"]])
    assert "pu entity merge" in result.notices[0]
