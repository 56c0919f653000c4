import pytest
from reader_stories import items, messages, notices, recognised, rows, skipped

from pu.importers.formats.whatsapp import chat as whatsapp
from pu.model.errors import PuError


@pytest.mark.parametrize(
    ("header", "at"),
    [
        ("[3/14/26, 9:05:07\u202fPM]", "21:05:07"),
        ("2026-03-14, 9:05 p.m. -", "21:05:00"),
        ("14/03/26 21.05 -", "21:05:00"),
        ("14.3.2026 klo 21.05 -", "21:05:00"),
        ("14-03-2026 21:05 -", "21:05:00"),
        ("[14/03/2026 à 21:05:07]", "21:05:07"),
        ("14.03.26, 9:05 abends -", "21:05:00"),
        ("14/03/26, 9:05 da noite -", "21:05:00"),
        ("2026. 3. 14. 오후 9:05 -", "21:05:00"),
        ("2026년 3월 14일 오전 12:05 -", "00:05:00"),
        ("2026/3/14 晚上9:05 -", "21:05:00"),
        ("2026/3/14 中午12:05 -", "12:05:00"),
        ("2026/3/14 凌晨12:05 -", "00:05:00"),
        ("14.03.2026 ÖS 9:05 -", "21:05:00"),
        ("١٤\u200f/٣\u200f/٢٠٢٦، ٩:٠٥ م -", "21:05:00"),
        ("[14/3/2569 21:05:07]", "21:05:07"),
        ("14/03/2026 21:05:07:", "21:05:07"),
        ("[21:05, 14/03/2026]", "21:05:00"),
    ],
)
def test_every_locale_gives_the_same_moment(header, at):
    chat = f"{header} Ann: Hello: you\n{header} Bo: Hi\n"
    assert recognised(whatsapp, chat)
    assert rows(items(whatsapp, chat), "speaker", "at", "text")[0] == ("Ann", f"2026-03-14T{at}", "Hello: you")


def days(*dates, **options):
    chat = "".join(f"{date}, 09:00 - Ann: Hi\n" for date in dates)
    return [at[:10] for (at,) in rows(items(whatsapp, chat, **options), "at")]


def test_the_order_of_dates_is_proven_or_asked_for():
    assert days("12/1/26", "1/2/26") == ["2026-01-12", "2026-02-01"]
    assert days("26/03/30", "26/04/02") == ["2026-03-30", "2026-04-02"]
    assert days("3/4/26", date_order="mdy") == ["2026-03-04"]
    with pytest.raises(PuError, match=r"'3/4/26' could be 2026-04-03 or 2026-03-04\. Pass --date-order"):
        days("3/4/26", "5/4/26")
    with pytest.raises(PuError, match="pass ymd"):
        days("26/03/14", "26/03/15")
    with pytest.raises(PuError, match="'14/3/26' is not in the order mdy"):
        days("14/3/26", date_order="mdy")
    with pytest.raises(PuError, match="not all in one order"):
        days("14/3/2026", "3/15/2026")


def test_an_unknown_word_for_the_half_of_the_day_keeps_the_day_and_says_so():
    found = items(whatsapp, "14/3/2026, 9:05 jioni - Ann: Hi\n")
    assert rows(found, "at") == [("2026-03-14",)]
    assert "1 of the dates or times cannot be read" in notices(found)[1]


def test_nobody_is_the_owner_until_named():
    chat = "14/3/26, 09:00 - Ann: Hi\n14/3/26, 09:01 - +44 7700 900123: Hello\n"
    found = items(whatsapp, chat)
    assert rows(found, "role") == [("other",), ("other",)]
    assert "--me with one of: 'Ann', '+44 7700 900123'" in notices(found)[0]
    assert rows(items(whatsapp, chat, me=" ann"), "role") == [("user",), ("other",)]
    assert rows(items(whatsapp, chat, me="+447700900123"), "role") == [("other",), ("user",)]
    with pytest.raises(PuError, match=r"is called 'Bo'\. Give --me one of: 'Ann', '\+44"):
        items(whatsapp, chat, me="Bo")


def test_a_message_is_the_same_in_an_export_that_starts_later_and_has_new_members():
    first, second, third = (f"{day}/3/2026, 09:00 - {who}: Hi\n" for day, who in ((14, "A"), (15, "B"), (16, "C")))
    older, newer = items(whatsapp, first + second, "a.txt"), items(whatsapp, second + third, "b.txt")
    assert messages(older)[1] == messages(newer)[0]


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("The hive \u200eimage omitted", "The hive"),
        ("The hive \u200e<Anhang: 00000004-PHOTO.jpg>", "The hive"),
        ("plan.pdf • \u200e3 pages \u200edocument omitted", None),
        ("\u200eBild weggelassen", None),
        ("\u200eVoice call, \u200e4 min", None),
        ("\u200ePOLL:\nWhen?\n\u200eOPTION: May\n\u200eOPTION: June", "POLL:\nWhen?\nOPTION: May\nOPTION: June"),
        ("<Multimedia omitido>", None),
        ("<Media omitted>\nA caption", "A caption"),
        ("plan.pdf (Datei angehängt)\nplan.pdf", None),
        ("Gut <Diese Nachricht wurde bearbeitet.>", "Gut"),
        ("Ce message a été supprimé", None),
        ("<sigh>", "<sigh>"),
        ("use <media>", "use <media>"),
        ("see notes.txt (the long one)", "see notes.txt (the long one)"),
        ("They said:\n14/3/26, 08:00 - Bo: no", "They said:\n14/3/26, 08:00 - Bo: no"),
    ],
)
def test_only_what_the_app_wrote_is_dropped(body, words):
    found = items(whatsapp, f"[14/03/2026, 09:00:00] Ann: {body}\n")
    assert rows(found, "text") == [(words,)] * bool(words)
    assert len(skipped(found)) == (words is None)


def test_a_name_may_have_quotes_but_a_notice_is_no_name():
    chat = '14/3/26, 09:00 - Ann "Bee" Lee: Hi\n14/3/26, 09:01 - Bo hat die Gruppe „Bienen: Mai“ erstellt\n'
    assert rows(items(whatsapp, chat), "speaker", "text") == [('Ann "Bee" Lee', "Hi")]


def test_a_journal_whose_titles_have_colons_is_not_a_chat():
    assert not recognised(whatsapp, "[2026-03-01 09:00:00 PM] Idea: bees\n\n[2026-03-02 09:00:00 PM] Plan: buy\n")


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["阿青：我怀孕了", "+44 7700 900123:10:30 then"], [("阿青", "我怀孕了"), ("+44 7700 900123", "10:30 then")]),
        (["Ann: Hi", "Ann:note: buy milk"], [("Ann", "Hi"), ("Ann", "note: buy milk")]),
        (["Work:Ann: Hi", "Work:Ann left", "You added Work:Ann"], [("Work:Ann", "Hi")]),
        (["Ann: Hi", "Call at 10:30", "See https://example.org"], [("Ann", "Hi")]),
    ],
)
def test_a_colon_with_no_space_ends_a_name_unless_it_is_part_of_one_or_of_a_notice(lines, expected):
    chat = "".join(f"[2026/7/19 08:10:09] {line}\n" for line in lines)
    assert rows(items(whatsapp, chat), "speaker", "text") == expected


@pytest.mark.parametrize("header", ["14. 3. 2026. 21:05:00", "3/14/26, 9:05 PM", "14.03.2026 21.05"])
def test_a_name_may_follow_the_time_directly(header):
    chat = f"{header} Ann: note: milk\n{header} +44 7700 900123: Hi\n"
    assert recognised(whatsapp, chat, "_chat.txt") and not recognised(whatsapp, chat)
    assert rows(items(whatsapp, chat), "speaker", "at", "text") == [
        ("Ann", "2026-03-14T21:05:00", "note: milk"),
        ("+44 7700 900123", "2026-03-14T21:05:00", "Hi"),
    ]
