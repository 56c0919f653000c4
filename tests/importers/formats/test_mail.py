"""Email: each message holds what its sender typed, and is the owner's only on evidence."""

import base64
import zipfile

import pytest
from reader_stories import SAMPLES, items, messages, notices, recognised, rows, skipped

from pu.importers.formats.mail import mbox, reader
from pu.model.errors import PuError

MIRA, ANN = "Mira Okafor <mira@example.org>", "Ann Lee <ann@example.net>"
TAKEOUT = SAMPLES / "mail" / "takeout.mbox"
QUOTATION = "quoted or forwarded text"
HTML = "text/html; charset=utf-8"


def mail(body="Hello.", sender=ANN, **headers):
    headers = {"From": sender, "Date": "Sun, 1 Mar 2026 09:00:00 +0100", "Subject": "Re: Plans"} | headers
    head = "".join(f"{name.replace('_', '-')}: {value}\n" for name, value in headers.items())
    return head.encode() + b"\n" + (body.encode() if isinstance(body, str) else body) + b"\n"


def box(*mails):
    return b"".join(b"From - Sun Mar  1 09:00:00 2026\n" + one + b"\n" for one in mails)


def texts(data, **options):
    return [message.text for message in messages(items(reader, data, **options))]


def roles(data, name="file", **options):
    return [message.role for message in messages(items(reader, data, name, **options))]


@pytest.mark.parametrize(
    "history",
    [
        "On Sun, Mar 1, 2026 at 9:00 AM Bo <bo@example.net> wrote:\n\n> Theirs.",
        "On Sun, Mar 1, 2026 at 9:00 AM Bo Longname <\nbo1990@example.net> wrote:\n\n> Theirs.",
        "> On 1 Mar 2026, at 09:00, Bo <bo@example.net> wrote:\n>\n> Theirs.",
        "On 3/1/26 9:00 AM, Bo wrote:\n> Theirs.\n>> Older.",
        "    On Sunday, March 1, 2026, 09:00:00 AM GMT, Bo <bo@example.net> wrote:  \n\n Theirs.",
        "---- On Sun, 01 Mar 2026 09:00:00 +0100 Bo <bo@example.net> wrote ---\nTheirs.",
        "Am So., 1. März 2026 um 09:00 Uhr schrieb Bo <bo@example.net>:\n> Theirs.",
        "Am 01.03.26 um 09:00 schrieb Bo:\n> Theirs.",
        "Le dim. 1 mars 2026 à 09:00, Bo <bo@example.net> a\nécrit\xa0:\n> Theirs.",
        "El dom, 1 mar 2026 a las 9:00, Bo (<bo@example.net>) escribió:\n> Theirs.",
        "вс, 1 мар. 2026 г. в 09:00, Bo <bo@example.net>:\n> Theirs.",
        "2026年3月1日(日) 9:00 Bo <bo@example.net>:\n> Theirs.",
        "陈默 <chen@example.cn> 于2026年3月1日周日 09:00写道：\n\n> Theirs.",
        "陳默 <chen@example.tw> 於 2026年3月1日 週日 上午9:00寫道：\n\n> Theirs.",
        '在 2026-03-01 09:00:00，"陈默" <chen@example.cn> 写道：\n\nTheirs.',
        "------------------&nbsp;原始邮件&nbsp;------------------\n发件人:&nbsp;陈默\n\nTheirs.",
        "---原始邮件---\n发件人: 陈默\nTheirs.",
        "---- 回复的原邮件 ----\n| 发件人 | 陈默<chen@example.cn> |\n| 日期 | 2026年03月01日 09:00 |\nTheirs.",
        "原始邮件\n\n发件人：陈默 <chen@example.cn>\n发件时间：2026年3月1日 09:00\n主题：蜂箱\n\nTheirs.",
        "发件人： 陈默\n发送时间： 2026-03-01 09:00\n收件人： 林\n主题： 蜂箱\nTheirs.",
        "-----Original Message-----\nFrom: Bo\nSent: Sunday\n\nTheirs.\n> Older.\nTheirs.",
        "________________________________\nFrom: Bo\nSent: 1 March 2026 09:00\nTo: Ann\nSubject: Plans\n\nTheirs.",
        "*From:* Bo <bo@example.net>\n*Sent:* Sunday\n*Subject:* Plans\n\nTheirs.",
        "De\xa0: Bo\nEnvoyé\xa0: dimanche 1 mars 2026\nÀ\xa0: Ann\nObjet\xa0: Plans\n\nTheirs.",
        "From: bo@example.net\nTo: ann@example.net\nTheirs.",
        "Date: Sun, 1 Mar 2026 09:00\nSubject: Plans\nFrom: bo@example.net\nTo: ann@example.net\n\nTheirs.",
        "---------- Forwarded message ---------\nFrom: Bo <bo@example.net>\n\nTheirs.",
        "Begin forwarded message:\n\n> From: Bo <bo@example.net>\n>\n> Theirs.",
        "Begin forwarded message:\n\nFrom: Bo <bo@example.net>\n\nTheirs.",
    ],
)
def test_what_is_quoted_or_forwarded_is_counted_and_left_out(history):
    found = items(reader, mail(f"Mine, at 10:30.\n\n{history}"))
    assert (rows(found, "text"), skipped(found)) == ([("Mine, at 10:30.",)], [QUOTATION])
    assert texts(mail(history)) == []


@pytest.mark.parametrize(
    "html",
    [
        '<div>One.</div><div class="gmail_quote"><div class="gmail_attr">On Sun, Mar 1, 2026 at 9:00 AM Bo &lt;<a>'
        "bo@example.net</a>&gt; wrote:<br></div><blockquote>Q<blockquote>Q</blockquote>Q</blockquote>"
        "<div>Two.</div></div>",
        'One.<blockquote type="cite" style="border:none">Q</blockquote>Two.<blockquote type="cite">Never closed',
        '<title>Q</title>One.<blockquote style="margin:0 0 0 40px;border:none">Two.</blockquote>',
        '<p>One.</p><div id="yahoo_quoted_1" class="yahoo_quoted"><div>Q</div><div>Q</div></div><p>Two.</p>',
        '<p>One.</p><p>Two.</p><hr><div id="divRplyFwdMsg"><b>From:</b> Bo<br><b>Sent:</b> Sunday<br>'
        "<b>Subject:</b> Plans</div><div>Q</div>",
    ],
)
def test_html_alone_gives_the_senders_lines(html):
    assert texts(mail(html, Content_Type=HTML)) == ["One.\nTwo."]


@pytest.mark.parametrize("plain", ["", "Use a program that shows HTML.", "One.&nbsp;Q Two.", "One.\nQ\nTwo."])
def test_html_serves_where_the_plain_text_falls_short(plain):
    body = f"--b\n\n{plain}\n--b\nContent-Type: {HTML}\n\nOne.<blockquote>Q</blockquote>Two.\n--b--"
    assert texts(mail(body, Content_Type="multipart/alternative; boundary=b")) == ["One.\nTwo."]


@pytest.mark.parametrize(
    "text",
    [
        "On Monday I wrote:\nnothing at all.",
        "My train:\nFrom: London\nTo: Paris\nDate: 3 May\nSee you.",
        "On 3 May 2026 at 10:30 we need these:\nrope\nwax",
        "We meet on 3 May 2026 at 10:30.\nSend these to bo@example.net:\nrope",
        "The yield is\n>50% this year\n>_<",
        "Above\n--------\nBelow\n\n-- \nAnn",
        "Steps\n________\nFirst: wash\nSecond: dry\nThird: fold",
    ],
)
def test_the_senders_own_lines_that_resemble_a_quotation_are_kept(text):
    assert texts(mail(text)) == [text]


def test_numbered_questions_are_quotations_and_their_answers_are_not():
    assert texts(mail(">1. 能来吗？\n能。\n>2、几点？\n九点。")) == ["能。\n九点。"]


@pytest.mark.parametrize(
    "rest",
    [
        "On 3 May 2026 at 10:30 the bank wrote:\nYou owe us.\nWhat do I do?",
        "________________\nFeladó: Bo <bo@example.net>\nElküldve: 2026. március 1. 9:00\nCímzett: Ann\n\nTheirs.",
    ],
)
def test_what_may_or_may_not_be_a_quotation_is_neither_lost_nor_credited(rest):
    assert rows(items(reader, mail(f"Help.\n{rest}")), "speaker", "text") == [("Ann Lee", "Help."), ("unknown", rest)]


def test_flowed_text_is_unwrapped_and_answers_between_quotations_stay():
    body = "> Can you \n> come?\nYes, on \nFriday.\n> And Bo?\nNo.\n > is my prompt."
    found = texts(mail(body, Content_Type="text/plain; format=flowed"))
    assert found == ["Yes, on Friday.\nNo.\n > is my prompt."]


@pytest.mark.parametrize(
    ("own", "subject", "body"),
    [
        ("My answers are inline.", "RE: Plans", "Can you come? Yes."),
        ("回复如下", "答复: 计划", "能来吗？能。"),
        ("Hello.", "Re: Plans", "> Can you come?\nYes."),
        ("Use this template.", "Template", "Then send it."),
    ],
)
def test_history_that_may_hold_the_senders_words_is_kept_and_credited_to_nobody(own, subject, body):
    history = f"From: Bo <bo@example.net>\nSent: Sunday\nSubject: Plans\n\n{body}"
    found = items(reader, mail(f"{own}\n\n{history}", MIRA, Subject=subject), me="mira@example.org")
    assert rows(found, "speaker", "role", "text") == [("Mira Okafor", "user", own), ("unknown", "other", history)]


def test_attachments_and_attached_emails_are_counted_and_never_read():
    parts = [
        "\nBefore.",
        "Content-Type: message/rfc822\n\nFrom: bo@example.net\n\nTheirs.",
        "Content-Disposition: attachment; filename=a.txt\n\nA file.",
        "\nAfter.",
    ]
    body = "".join(f"--b\n{part}\n" for part in parts) + "--b--"
    found = items(reader, mail(body, Content_Type="multipart/mixed; boundary=b"))
    assert (rows(found, "text"), skipped(found)) == ([("Before.\nAfter.",)], ["attachment"] * 2)


def test_a_subject_alone_is_the_senders_unless_it_is_a_reply():
    assert texts(box(mail("", Subject="Buy wax"), mail("", Subject="Fwd: I am pregnant"))) == ["Buy wax"]


@pytest.mark.parametrize(
    ("label", "codec", "text"),
    [
        ("gb2312", "gbk", "王喆和朱镕"),
        ("big5", "cp950", "許功蓋在宏碁"),
        ("big5", "big5hkscs", "我哋去邊度"),
        ("gb2312", "utf-8", "周五见"),
        ("unknown-8bit", "gbk", "我们明天一起去吃饭"),
        ("iso-2022-jp", "iso2022_jp", "金曜日です"),
        ("ks_c_5601-1987", "cp949", "금요일"),
        ("iso-8859-1", "cp1252", "Zoë’s 5 €"),
    ],
)
def test_text_and_headers_are_read_in_the_charset_that_they_really_have(label, codec, text):
    data = text.encode(codec)
    words = "\n ".join(f"=?{label}?B?{base64.b64encode(half).decode()}?=" for half in (data[:1], data[1:]))
    encoded = mail(
        data, f"{words} <a@example.org>", Subject=f"Re: {words}!", Content_Type=f"text/plain; charset={label}"
    )
    assert rows(items(reader, encoded), "speaker", "title", "text") == [(text, f"Re: {text}!", text)]
    if not data.isascii():
        assert rows(items(reader, encoded.replace(words.encode(), data)), "speaker") == [(text,)]


def test_a_damaged_byte_costs_only_itself_and_an_unknown_encoding_is_asked_for():
    assert texts(mail("周五见".encode("gbk") + b"\xff", Content_Type="text/plain; charset=gbk")) == ["周五见\ufffd"]
    russian = mail("Привет, как дела".encode("koi8-r"))
    assert skipped(items(reader, russian)) == ["unknown encoding"]
    assert texts(russian, encoding="koi8-r") == ["Привет, как дела"]


@pytest.mark.parametrize(
    ("sender", "speaker"),
    [
        ("Lee, Ann <ann@example.net>", "Lee, Ann"),
        ('"Ann \\"A\\" <Lee>" <ann@example.net>', 'Ann "A" <Lee>'),
        ("ann@example.net (Ann Lee)", "Ann Lee"),
        ("<Ann@Example.net>", "ann@example.net"),
    ],
)
def test_the_speaker_is_the_senders_name_or_else_the_address(sender, speaker):
    assert rows(items(reader, mail(sender=sender), me="ANN@example.net"), "speaker", "role") == [(speaker, "user")]


@pytest.mark.parametrize(
    ("date", "at"),
    [
        ("1 Mar 2026 09:00:00 +0530 (IST)", "2026-03-01T09:00:00+05:30"),
        ("Sun, 1 Mar 26 09:00 EST", "2026-03-01T09:00:00-05:00"),
        ("2026-03-01 09:00:00+08:00", "2026-03-01T09:00:00+08:00"),
        ("soon", None),
        ("31 Feb 2026 09:00:00 +0000", None),
    ],
)
def test_a_date_keeps_its_offset_and_a_bad_one_costs_no_words(date, at):
    (message,) = messages(items(reader, mail(Date=date)))
    assert (message.at and message.at.start.isoformat()) == at


@pytest.mark.parametrize(
    ("name", "headers", "reason"),
    [
        ("a.mbox", {"X_Gmail_Labels": "Sent,Trash"}, "trash"),
        ("a.mbox", {"X_Gmail_Labels": "=?UTF-8?Q?Ge=C3=B6ffnet,Entw=C3=BCrfe?="}, "draft"),
        ("a.mbox", {"X_Gmail_Labels": "垃圾邮件"}, "spam"),
        ("Inbox", {"X_Mozilla_Status": "0009"}, "trash"),
        ("Inbox", {"X_Unsent": "1"}, "draft"),
        ("Mail/Drafts", {}, "draft"),
        ("Mail/Trash.sbd/Old", {}, "trash"),
        ("Export/Deleted Messages.mbox/mbox", {}, "trash"),
        ("Export/Entwu\u0308rfe.mbox/mbox", {}, "draft"),
    ],
)
def test_drafts_spam_and_trash_are_nobodys_words(name, headers, reason):
    found = items(reader, box(mail(**headers)), name, everything=True)
    assert (messages(found), skipped(found)) == ([], [reason])


def test_a_label_or_a_folder_that_only_mentions_trash_is_read():
    labelled = box(mail(X_Gmail_Labels='Inbox,"Bins, Trash",House/Trash'))
    assert roles(labelled, "junk/All mail Including Spam and Trash.mbox") == ["other"]


@pytest.mark.parametrize(
    "headers",
    [
        {"List_Unsubscribe": "<mailto:leave@example.net>"},
        {"Precedence": "bulk"},
        {"Auto_Submitted": "auto-replied"},
        {"From": "Shop <no-reply@example.com>"},
        {"X_Gmail_Labels": "Inbox,Category Promotions"},
    ],
)
def test_bulk_mail_is_left_out_unless_all_is_wanted(headers):
    assert skipped(items(reader, mail(**headers))) == ["bulk mail"]
    assert texts(mail(**headers), everything=True) == ["Hello."]


def test_the_owners_post_to_a_list_is_kept_but_not_a_services_mail_in_their_name():
    post = mail("Mine.", MIRA, List_Id="<bees.example.org>", List_Post="<mailto:bees@example.org>")
    invitation = mail("Join me.", "Mira Okafor <invite@example.com>", List_Unsubscribe="<mailto:a@example.com>")
    assert rows(items(reader, box(post, invitation), me="Mira Okafor"), "role", "text") == [("user", "Mine.")]


def test_the_owner_is_known_only_on_evidence():
    mine, hers = mail(sender=MIRA), mail(To=MIRA)
    labelled = box(mail(sender=MIRA, X_Gmail_Labels="=?UTF-8?Q?Archiv=C3=A9s,Envoy=C3=A9?="), hers)
    assert roles(box(mine, mine, hers)) == ["other"] * 3
    assert "pass --me" in notices(items(reader, mine))[0]
    assert roles(labelled) == ["user", "other"]
    assert roles(labelled, me="Ann Lee") == ["other", "user"]
    assert roles(box(mine), "Sent Messages.mbox/mbox") == ["user"]
    assert roles(box(mine, hers), "Sent") == ["other", "other"]
    assert roles(mine, "Sent/one.eml") == ["other"]
    assert roles(box(mine, hers), me="mira@example.org, ann@example.net") == ["user", "user"]
    assert roles(hers, me="mira@example.org") == ["other"]
    with pytest.raises(PuError, match="Nobody in file is called"):
        roles(hers, me="Bo")


def test_a_namesake_is_told_apart_by_the_sent_label_or_else_pointed_out():
    namesake = mail(sender="Mira Okafor <other@example.com>")
    assert roles(box(mail(sender=MIRA, X_Gmail_Labels="Sent"), namesake), me="mira okafor") == ["user", "other"]
    (notice,) = notices(items(reader, box(mail(sender=MIRA), namesake), me="Mira Okafor"))
    assert "other@example.com" in notice


def test_a_sentence_that_starts_with_from_does_not_split_an_mbox():
    body = "Hello.\n\nFrom Monday 2 March 09:00 2026\nNote: we are shut."
    assert texts(box(mail(body)) + b"From \n" + mail("Next.")) == [body, "Next."]


def test_an_email_over_the_limit_is_named_and_the_next_is_whole(monkeypatch):
    monkeypatch.setattr(mbox, "MAIL_BYTES", 200)
    found = items(reader, box(mail("Start.\n" + "more\n" * 100), mail("Next.")), me="Ann Lee")
    assert [message.text[:5] for message in messages(found)] == ["Start", "Next."]
    assert "Re: Plans" in notices(found)[0]


def test_a_note_in_the_shape_of_a_letter_is_not_mail():
    letter = "From: Mira\nTo: myself\nDate: today\nSubject: Courage\n\nGo on.\n"
    assert not recognised(reader, letter, "letter.txt")
    assert not recognised(reader, "From today\nRule: no sugar\n", "rules")
    with pytest.raises(PuError, match="holds no email"):
        items(reader, "Just a note.\n")


def test_one_mail_comes_once_from_any_kind_of_file(pu, tmp_path):
    assert pu("import", TAKEOUT, "--json").json["reasons"] == {"attachment": 1, "draft": 1, QUOTATION: 1, "spam": 1}
    data = TAKEOUT.read_bytes().replace(b"\r\n", b"\n")
    first = data.split(b"\nFrom 179")[0].partition(b"\n")[2].replace(b">From", b"From")
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as opened:
        for name, content in {"Inbox": data, "Inbox.msf": b"// mork", "Old.mbox/mbox": data, "1.eml": first}.items():
            opened.writestr(name, content)
    again = pu("import", tmp_path / "all.zip", "--json").json
    assert (again["added"], again["reasons"]["already imported"]) == (0, 5)
    captures = pu("log", "--json").json["captures"]
    assert {capture["session"] for capture in captures} == {"mail:hives-1@example.net"}
    assert {capture["ref"] for capture in captures} == {"hives-1@example.net", "hives-2@example.org"}
