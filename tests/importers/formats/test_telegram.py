import pytest
from reader_stories import items, messages, notices, rows, skipped

from pu.importers.formats import telegram
from pu.model.errors import PuError


def said(number, name, user, text="Hi", **more):
    return {"id": number, "type": "message", "from": name, "from_id": f"user{user}", "text": text, **more}


def test_a_chat_of_two_shows_its_owner_and_a_group_does_not():
    chat = {"type": "personal_chat", "id": 2, "messages": [said(1, "Mira", 1), said(2, "Tobias", 2)]}
    assert rows(items(telegram, chat), "role", "session") == [("user", "telegram:2"), ("other", "telegram:2")]
    group = items(telegram, chat | {"type": "private_group"})
    assert rows(group, "role") == [("other",), ("other",)]
    assert "--me with one of: 'Mira', 'Tobias'" in notices(group)[0]


def test_neither_a_namesake_nor_a_forward_is_the_owner():
    talk = [said(1, "Mira", 1), said(2, "Mira", 9), said(3, "Mira", 1, forwarded_from=None)]
    account = {"personal_information": {"user_id": 1}, "chats": {"list": [{"id": 5, "messages": talk}]}}
    assert rows(items(telegram, account), "speaker", "role") == [
        ("Mira", "user"),
        ("Mira", "other"),
        ("unknown", "other"),
    ]


def test_an_odd_message_is_skipped_alone():
    talk = [7, said(1, "A", 1, None), said(2, "A", 1, date="soon"), said(3, "A", 1, 42)]
    found = items(telegram, {"id": 5, "messages": talk})
    assert (skipped(found), rows(found, "text")) == (["malformed", "empty", "unreadable date"], [("42",)])


def test_a_message_keeps_the_day_on_which_its_writer_saw_it():
    talk = [said(1, "A", 1, date="2026-03-02T01:00:00", date_unixtime="1772384400")]
    assert messages(items(telegram, {"messages": talk}))[0].at.encode() == "2026-03-02T01:00:00+08:00"


def test_an_export_without_chats_says_so():
    with pytest.raises(PuError, match="holds no Telegram chat"):
        items(telegram, {"personal_information": {"user_id": 1}})


def test_a_rich_message_and_a_poll_give_their_words_and_a_link_its_address():
    def plain(text):
        return {"type": "plain", "text": text}

    link = {"type": "text_link", "href": "https://example.org/flat", "text": plain("квартира")}
    blocks = [
        {"type": "heading", "level": 1, "text": {"type": "concat", "text": [plain("Наша "), link]}},
        {
            "type": "list",
            "kind": "bullet",
            "items": [{"task_state": "none", "content": "text", "text": plain("ключи")}],
        },
        {"type": "table", "title": {"type": "empty"}, "rows": [{"cells": [{"text": plain("500")}]}]},
    ]
    talk = [
        said(1, "A", 1, "", rich_message={"blocks": blocks}),
        said(2, "A", 1, "", poll={"question": "When?", "answers": [{"text": "May", "voters": 2}]}),
        said(3, "A", 1, ["Flat is ", link | {"text": "here"}]),
    ]
    assert rows(items(telegram, {"messages": talk}), "text", "title") == [
        ("Наша квартира\nключи\n500", "links to https://example.org/flat"),
        ("When?\nMay", None),
        ("Flat is here", "links to https://example.org/flat"),
    ]


def test_an_address_that_does_not_fit_is_counted_and_not_cut_short():
    addresses = ["https://example.org/" + "a" * 2000, "https://example.org/b"]
    spans = [{"type": "text_link", "text": "this ", "href": address} for address in addresses]
    assert rows(items(telegram, {"messages": [said(1, "A", 1, spans)]}), "title") == [
        ("links to https://example.org/b (1 not kept)",)
    ]


def test_a_hex_escape_is_read_and_a_written_backslash_is_left_alone():
    export = r'{"messages": [{"id": 1, "from": "A", "text": "a\x1Bb C:\\x0C"}]}'
    assert rows(items(telegram, export), "text") == [("a\x1bb C:\\x0C",)]
