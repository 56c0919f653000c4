import pytest
from reader_stories import items, messages, notices, recognised, rows, skipped

from pu.importers.formats.contacts import address_book
from pu.model.errors import PuError

APPLE = """BEGIN:VCARD
VERSION:3.0
PRODID:-//Apple Inc.//iPhone OS 17//EN
N:Wren;Tobias;;;
FN:Tobias Wren
NICKNAME:Tobi,T
ORG:Hive\\, Inc.;Sales
TITLE:Keeper
TEL;type=CELL:+44 7700 900123
TEL;type=WORK:+44 20 7946 0000
TEL:+44 20 7946 0001
item1.ADR;type=HOME:;;1 Long
  Lane;Leeds;;LS1;
BDAY:1604-03-05
PHOTO;ENCODING=b:AAAA
 BBBB
UID:u1
END:VCARD
"""


def cards(content, name="contacts.csv", **options):
    if isinstance(content, str):
        assert recognised(address_book, content, name)
    found = messages(items(address_book, content, **options))
    assert all(quote in m.text for m in found for _, _, quote in m.card.fields)
    return [(m.card.name, m.card.aliases, {field: value for field, value, _ in m.card.fields}) for m in found]


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_vcard_is_kept_as_written_without_its_photo(codec):
    data = APPLE.replace("\n", "\r\n").encode(codec)
    words = "\n".join(line for line in APPLE.splitlines() if not line.startswith(("PRODID", "PHOTO", " BBBB")))
    assert rows(items(address_book, data), "ref", "role", "text") == [("u1", "other", words)]
    fields = {"employer": "Hive, Inc.", "department": "Sales", "role": "Keeper", "phone": "+44 7700 900123"}
    fields |= {"phone (work)": "+44 20 7946 0000", "phone 2": "+44 20 7946 0001", "birthday": "--03-05"}
    fields |= {"address": "1 Long Lane, Leeds, LS1", "city": "Leeds"}
    assert cards(data) == [("Tobias Wren", ["Tobi", "T"], fields)]


def test_old_phones_write_quoted_printable_in_their_own_charset():
    card = "BEGIN:VCARD\nN;CHARSET=GB2312;ENCODING=QUOTED-PRINTABLE:=D6=DC;=D4=B6=\n=C9=BD\nTEL;CELL:138\nEND:VCARD\n"
    assert cards(card, "a.vcf") == [("周远山", [], {"phone": "138"})]
    assert cards("BEGIN:VCARD\nFN;CHARSET=windows-1251:Иван\nEND:VCARD".encode("cp1251")) == [("Иван", [], {})]
    assert cards(b"BEGIN:VCARD\r\nFN:\xe5\x91\r\n \xa8\r\nEND:VCARD") == [("周", [], {})]


def test_namesakes_companies_and_torn_cards():
    bodies = ("FN:Ann\nTEL:1", "FN:Ann\nTEL:2", "FN:Ann\nTEL:1", "FN:Hive\nORG:Hive")
    found = items(address_book, "".join(f"BEGIN:VCARD\n{body}\nEND:VCARD\n" for body in bodies) + "BEGIN:VCARD\nFN:B")
    assert [(m.ref, bool(m.card)) for m in messages(found)] == [
        ("Ann", True),
        ("Ann (2)", True),
        ("Ann", True),
        ("Hive", False),
    ]
    assert skipped(found) == ["card cut short"]


def test_google_csv():
    table = (
        "First Name,Last Name,Organization Name,Organization Title,E-mail 1 - Label,E-mail 1 - Value,"
        "Phone 1 - Label,Phone 1 - Value,Phone 2 - Label,Phone 2 - Value,Relation 1 - Label,Relation 1 - Value\n"
        "Ann,Lee,Hive,Keeper,* Home,a@example.org ::: b@example.org,Mobile,01,Work,02,Spouse,Bo\n"
    )
    fields = {"employer": "Hive", "role": "Keeper", "email": "a@example.org", "email (home)": "b@example.org"}
    assert cards(table) == [("Ann Lee", [], fields | {"phone": "01", "phone (work)": "02", "spouse": "Bo"})]


def test_outlook_csv():
    table = (
        "Title,First Name,Last Name,Job Title,Business Street,Business City,Home Phone,E-mail Address,"
        "E-mail Display Name,Anniversary,Birthday,Gender\n"
        "Dr,Ann,Lee,Keeper,1 Lane,Leeds,01,a@example.org,Ann,0/0/00,3/15/1990,Unspecified\n"
    )
    fields = {"role": "Keeper", "address (work)": "1 Lane, Leeds", "city (work)": "Leeds", "phone": "01"}
    assert cards(table) == [("Ann Lee", [], fields | {"email": "a@example.org", "birthday": "1990-03-15"})]


def test_a_hand_made_table_under_a_title():
    table = "通讯录\n\n姓名;手机;公司;备注\n;;;\n周远山;13800000000;山水;老同学\n".encode("gb18030")
    assert rows(items(address_book, table), "text") == [("姓名: 周远山\n手机: 13800000000\n公司: 山水\n备注: 老同学",)]
    assert cards(table) == [("周远山", [], {"phone": "13800000000", "employer": "山水"})]


def test_doubtful_cells_do_not_become_facts():
    with pytest.raises(PuError, match="--date-order"):
        cards("Name,Birthday\nAnn,03/04/1990\n")
    assert cards("Name,Birthday\nAnn,03/04/1990\n", date_order="dmy") == [("Ann", [], {"birthday": "1990-04-03"})]
    with pytest.raises(PuError, match="spreadsheet's number"):
        cards("Name,Birthday\nAnn,32947\n")
    assert cards("Name,Phone\nAnn,1.38E+10\n") == [("Ann", [], {})]
    assert "rounded phone numbers" in notices(items(address_book, "Name,Phone\nAnn,1.38E+10\n"))[0]
