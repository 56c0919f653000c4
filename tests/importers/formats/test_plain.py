import json

import pytest

from pu.importers.formats import plain
from pu.importers.reader_types import ImportedMessage, Probe, ReadOptions, Skipped
from pu.importers.readers.source import bytes_source
from pu.model import limits
from pu.model.errors import PuError
from pu.text.dates.parse import parse_when

TEXT = '  Đà Lạt, "记忆" 🎉\r\n\0\u2028 '
ROW = {"id": 7, "session": "s", "speaker": "Mei", "role": "other", "at": "2024-03-02T01:00+08:00", "text": TEXT}
CSV = ",".join(ROW) + '\n7,s,Mei,other,2024-03-02T01:00+08:00,"' + TEXT.replace('"', '""') + '"\n'


def read(text, codec="utf-8", **options):
    """Whether a presumed role holds is settled by the pipeline, and tested there."""
    items = plain.read(bytes_source("f", text.encode(codec)), ReadOptions(**options))
    return [item._replace(role_presumed=False) if isinstance(item, ImportedMessage) else item for item in items]


def jsonl(*rows):
    return "".join(json.dumps({"text": "hi", **row}) + "\n" for row in rows)


def refusal(text, **options):
    with pytest.raises(PuError) as caught:
        read(text, **options)
    return caught.value


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
@pytest.mark.parametrize(
    "text",
    [
        jsonl(ROW),
        json.dumps([ROW], ensure_ascii=False),
        "\n" + json.dumps([ROW], indent=1),
        json.dumps(ROW, indent=1),
        CSV,
        "[Chat export]\n" + CSV,
    ],
    ids=["jsonl", "array", "indented array", "indented object", "csv", "titled csv"],
)
def test_every_form_gives_the_same_message_with_its_text_exact(text, codec):
    assert read(text, codec) == [ImportedMessage(TEXT, "7", "s", "Mei", "other", parse_when(ROW["at"]))]


def test_columns_go_by_many_names():
    expected = [ImportedMessage("我妈下周来", "1", "s", "张伟", "user", parse_when("2024-03-05 14:05"))]
    assert read("Message ID;Conversation;From;Timestamp;Body\n1;s;张伟;5 Mar 2024 14:05;我妈下周来") == expected
    assert read("编号,会话,发送人,日期,时间,内容\n1,s,张伟,2024/3/5,下午2:05,我妈下周来", "gb18030") == expected


def test_exact_names_win():
    row = {"content": "no", "author": "no", "speaker": "Mei", "date": "no", "time": "no", "at": "2024"}
    assert read(jsonl(row)) == [ImportedMessage("hi", speaker="Mei", at=parse_when("2024"))]


def test_a_blank_text_is_skipped_and_counted():
    assert read(jsonl({"text": " \n"}, {"text": None}, {"text": 0})) == [Skipped("empty")] * 2 + [ImportedMessage("0")]
    assert read("id,text,at\n1,\n2,hi\n") == [Skipped("empty"), ImportedMessage("hi", "2")]
    assert read("") == read("[]") == read("text\n") == []


def test_the_role_is_given_or_follows_from_the_speaker():
    given = jsonl(*({"role": role, "speaker": "Mei"} for role in ("Human", "AI", "bot", "system", "derived")))
    assert [m.role for m in read(given, me="Bo")] == ["user", "assistant", "assistant", "other", "derived"]
    speakers = jsonl({"speaker": "Assistant"}, {"speaker": " mei"}, {"speaker": "Bo"}, {})
    assert [m.role for m in read(speakers, me="Mei")] == ["assistant", "user", "other", "user"]


@pytest.mark.parametrize("at", [1709647500.25, "1709647500,25", 1709647500250, 1709647500250000, "1709647500250000000"])
def test_unix_time_is_read_in_any_unit(at):
    assert read(jsonl({"at": at}))[0].at.iso() == "2024-03-05T14:05:00.250000Z"


def test_digits_that_spell_a_date_are_not_unix_time():
    found = read(jsonl({"at": 2024}, {"at": 20240305}, {"at": 202403051405}, {"at": "20240305140500"}))
    assert [m.at for m in found] == [parse_when(t) for t in ("2024", "2024-03-05", *["2024-03-05 14:05"] * 2)]


def test_an_unknown_date_stays_unknown():
    assert read(jsonl({"at": None}, {"at": ""}, {"at": "N/A"}, {"at": 0})) == [ImportedMessage("hi")] * 4


def test_the_order_of_day_and_month_is_decided_over_the_whole_file():
    start = "at,text\n03/04/2024,a\n"
    assert read(start + "16/04/2024,b\n")[0].at.calendar() == "2024-04-03"
    assert read(start + "04/16/2024,b\n")[0].at.calendar() == "2024-03-04"
    assert read(start, date_order="dmy")[0].at.calendar() == "2024-04-03"
    for text in (start, start + "16/04/2024,b\n04/16/2024,c\n"):
        assert refusal(text).cause == "f, line 2: the date '03/04/2024' could be 2024-04-03 or 2024-03-04."
        assert "--date-order dmy|mdy" in refusal(text).hint
    assert "line 3: the date '16/04/2024' is not in the order mdy" in str(
        refusal(start + "16/04/2024,b", date_order="mdy")
    )


@pytest.mark.parametrize(
    ("row", "problem"),
    [
        ({"text": {"hi": 1}}, "the text is an object, not a string"),
        ({"text": [["hi"]]}, "a part of the text is a list"),
        ({"id": True}, "the id is true or false"),
        ({"session": "记" * 2000}, "the limit for a session is 4 KiB, and this one is larger"),
        ({"role": "chef"}, "the role 'chef' is not known"),
        ({"at": "yesterday"}, "cannot read 'yesterday' as a date"),
        ({"at": 45356.5}, "the date '45356.5' looks like a spreadsheet's number"),
    ],
)
def test_a_malformed_row_is_refused_at_its_line(row, problem):
    error = refusal(jsonl({}, row))
    assert (error.code, error.cause) == ("bad-row", f"f, line 2: {problem}.")
    assert error.hint


def test_the_text_limit_counts_bytes(monkeypatch):
    monkeypatch.setattr(limits, "TEXT_BYTES", 1024)
    assert read("text\n" + "é" * 512) == [ImportedMessage("é" * 512)]
    assert refusal("text\n" + "é" * 513).cause.startswith("f, line 2: the limit for a text capture is 1 KiB")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("who;said\nMei;hi\n", "f has no text column, only 'who', 'said'."),
        ('{"who": 1, "said": 2}', "f, line 1: there is no text key, only 'who', 'said'."),
        ('["hi"]', "f, line 1: this is a string, not an object."),
        ('{"text": "a"}\n{"text": "b', "f, line 2: the JSON is cut short."),
        ('```json\n{"text": "a"}\n```', "f, line 1: this is not valid JSON, at '```json'."),
        ("text,text\na,b\n", "f, line 1: two columns are named 'text'."),
        ("id,text\n1,first half\nsecond half\n", "f, line 3: the row ends before its text column."),
    ],
)
def test_a_file_of_another_shape_is_refused_with_what_was_found(text, cause):
    assert refusal(text).cause == cause


def test_half_a_surrogate_pair_costs_one_character_and_not_the_message():
    assert read(jsonl({"text": "cut \ud83d", "speaker": "M\udc00"})) == [
        ImportedMessage("cut \ufffd", speaker="M\ufffd")
    ]


@pytest.mark.parametrize("indent", [None, 2])
def test_wrapped_messages_are_unpacked_and_take_their_wrappers_session(indent):
    parts = [{"type": "text", "text": "Look."}, {"type": "image_url", "image_url": "x"}, "And this."]
    chat = {"id": "c1", "messages": [{"role": "user", "content": parts}, {"role": "assistant", "content": None}]}
    for wrapped in (chat, [chat], {"conversations": [chat]}):
        assert read(json.dumps(wrapped, indent=indent)) == [
            ImportedMessage("Look.\n\nAnd this.", session="c1"),
            Skipped("empty"),
        ]


@pytest.mark.parametrize(
    ("name", "head", "recognised"),
    [
        ("a.jsonl", '{"id": 1, "Text": "cut sho', True),
        ("a.json", '{"messages": [{"role": "user", "content": "hi"}]}', True),
        ("a.txt", "My export\nSpeaker;Text\nMei;hi\n", True),
        ("a.csv", "message\nhi\n", True),
        ("package.json", '{"name": "x", "config": {"message": "hi"}}', False),
        ("a.json", '{"quote": "{\\"text\\": 1}"}', False),
        ("a.txt", "Message\nCall the vet.\n", False),
        ("a.txt", "[[Mei]] sent a text, then left.\n", False),
        ("a.md", "| name | text |\n", False),
        ("a.csv", "day,amount\n1,2\n", False),
    ],
)
def test_messages_are_told_from_prose_and_from_other_data(name, head, recognised):
    assert plain.recognises(Probe(name, head)) is recognised
