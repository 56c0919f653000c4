import pytest
from reader_stories import items, notices, recognised, rows, skipped

from pu.importers.formats import wechat
from pu.model.errors import PuError

OLD = "localId,TalkerId,Type,SubType,IsSender,CreateTime,Status,StrContent,StrTime"
DUMP = "id,MsgSvrID,type_name,is_sender,talker,room_name,content,CreateTime\n"


def test_early_wechatmsg_has_more_cells_than_names():
    table = f"{OLD}\n1,7,1,0,1,1772355601,2,来,2026-03-01 17:00:01,71,b'x'\n"
    assert rows(items(wechat, table), "speaker", "role", "at") == [("我", "user", "2026-03-01T09:00:01Z")]


def test_the_owner_is_not_given_the_partners_name():
    table = f"{OLD},Remark,NickName,Sender\n1,7,1,0,0,,2,来吗,,远山,山,\n2,7,1,0,1,,2,来,,远山,山,\n"
    assert rows(items(wechat, table), "speaker", "role") == [("远山", "other"), ("我", "user")]


def test_words_are_taken_from_json_and_from_a_reply_without_what_it_quotes():
    table = (
        DUMP + '1,5,文本,0,a,r,"{""src"": """", ""msg"": ""你好""}",\n2,6,引用回复,1,我,r,"好\n\n[引用](9:00)a:你好",\n'
    )
    assert rows(items(wechat, table), "ref", "session", "text") == [("5", "wechat:r", "你好"), ("6", "wechat:r", "好")]


def test_what_a_spreadsheet_rounded_is_not_trusted():
    table = DUMP + "1,7.1E+18,文本,0,a,r,好,\n2,7123456789012340000,文本,0,a,r,好,\n"
    assert rows(items(wechat, table), "ref") == [(None,), (None,)]
    table = f"{OLD}\n1,7,1,0,1,1.77E+09,2,来,2026/3/1 17:00\n"
    assert rows(items(wechat, table), "at") == [("2026-03-01T17:00:00",)]


def test_a_flag_is_read_however_the_number_is_written():
    table = f"{OLD}\n1,7,1.0,0,1E+00,,2,来,\n2,7,1,0,#N/A,,2,好,\n"
    assert rows(items(wechat, table), "role", "text") == [("user", "来")]
    assert skipped(items(wechat, table)) == ["unreadable sender flag"]


def test_an_ambiguous_date_or_a_loose_comma_is_refused_with_its_line():
    with pytest.raises(PuError, match=r"line 2: .*--date-order"):
        items(wechat, DUMP + "1,5,文本,0,a,r,好,3/1/2026 17:00\n")
    with pytest.raises(PuError, match="line 2: the row has more cells"):
        items(wechat, DUMP + "1,5,文本,0,a,r,好,的,2026-03-01 17:00\n")


def test_a_table_with_no_sender_flag_needs_the_owners_name():
    table = "消息ID,类型,发送人,时间,内容,备注,昵称\n1,文本,wxid_1,2026-03-01 17:00:01,好,小满,满\n"
    assert recognised(wechat, table, "chat.csv")
    assert "--me with one of: '小满'" in notices(items(wechat, table))[0]
    assert rows(items(wechat, table, me="小满"), "role") == [("user",)]
