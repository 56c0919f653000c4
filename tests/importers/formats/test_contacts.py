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


@pytest.mark.parametrize(
    ("lines", "fields"),
    [
        ("EMAIL;PREF=2:old@x.org\nEMAIL;PREF=1:new@x.org", {"email": "new@x.org", "email 2": "old@x.org"}),
        ("TEL;TYPE=work:1\nTEL;TYPE=cell,pref:2", {"phone": "2", "phone (work)": "1"}),
        ("TEL;HOME:1\nTEL;PREF:2", {"phone": "2", "phone (home)": "1"}),
        ("X-MS-ANNIVERSARY:20110615", {"anniversary": "2011-06-15"}),
        ("RELATED;TYPE=spouse:urn:uuid:1\nRELATED;TYPE=spouse;VALUE=text:Nils", {"spouse": "Nils"}),
        ("RELATED;TYPE=friend;VALUE=text:Per", {}),
        ("X-ANDROID-CUSTOM:vnd.android.cursor.item/relation;Nils;14;;;", {"spouse": "Nils"}),
    ],
)
def test_the_preferred_value_and_the_properties_of_other_programs(lines, fields):
    assert cards(f"BEGIN:VCARD\nFN:Ida\n{lines}\nEND:VCARD\n") == [("Ida", [], fields)]


def test_the_card_of_an_agent_inside_another_is_a_card_of_its_own():
    agent = "AGENT:\nBEGIN:VCARD\nN:Lund;Per\nTEL:555-0202\nEND:VCARD"
    found = cards(f"BEGIN:VCARD\nN:Berg;Ida\n{agent}\nTEL:555-0101\nEND:VCARD\n")
    assert found == [("Per Lund", [], {"phone": "555-0202"}), ("Ida Berg", [], {"phone": "555-0101"})]


@pytest.mark.parametrize(
    ("header", "row", "fields"),
    [
        ("First Name,Last Name,Birth Year,Birth Month,Birth Day", "1984,06,21", {"birthday": "1984-06-21"}),
        ("Vorname,Nachname,Geburtsjahr,Geburtsmonat,Geburtstag", ",2,29", {"birthday": "--02-29"}),
        ("First Name,Last Name,Birth Year,Birth Month,Birth Day", "1984,,21", {}),
        (
            "First Name,Last Name,Home Address,Home Address 2,Home City",
            "4 Elm Row,Flat 1,Leeds",
            {"address": "4 Elm Row, Flat 1, Leeds", "city": "Leeds"},
        ),
        (
            "First Name,Last Name,Email Home,Secondary Email,Fax Number,Home Phone",
            "a@x.org,b@x.org,09,01",
            {"email": "a@x.org", "email 2": "b@x.org", "fax": "09", "phone": "01"},
        ),
        (
            "FirstName,LastName,SecondaryEmail,PrimaryEmail",
            "b@x.org,a@x.org",
            {"email": "a@x.org", "email 2": "b@x.org"},
        ),
        (
            "Vorname,Nachname,Firma,Position,Telefon geschäftlich,Mobiltelefon,E-Mail-Adresse,Geburtstag,Jahrestag",
            "Erle,Koch,030,0171,a@x.org,21.6.1984,0.0.00",
            {"employer": "Erle", "role": "Koch", "phone": "030", "phone (mobile)": "0171"}
            | {"email": "a@x.org", "birthday": "1984-06-21"},
        ),
        ("Vorname,Name,Ort geschäftlich", "Köln", {"city (work)": "Köln"}),
        (
            "Prénom,Nom,Téléphone (domicile),Tél. mobile,Adresse de messagerie,Téléphone de l'assistant(e)",
            "01,06,a@x.org,09",
            {"phone": "01", "phone (mobile)": "06", "email": "a@x.org"},
        ),
        (
            "Nombre,Apellidos,Teléfono del trabajo,Dirección de correo electrónico",
            "91,a@x.org",
            {"phone": "91", "email": "a@x.org"},
        ),
    ],
)
def test_the_columns_of_other_programs_and_languages(header, row, fields):
    assert cards(f"{header}\nIda,Berg,{row}\n") == [("Ida Berg", [], fields)]
