"""The text that pu itself reads out of a file."""

import base64
import io
import zipfile

import pytest
from sample_files import docx, odt, word_xml, zipped

from pu import PuError
from pu.derive.attachments.documents import MAX_DOCUMENT_BYTES, email_text, html_text, plain_text
from pu.derive.attachments.office import docx_text, odt_text

CHINESE = "妈妈最喜欢吃饺子，我们明天一起去买菜。"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
def test_plain_text_is_kept_as_it_is_in_any_encoding(encoding):
    text = f"# 周末\r\n\r\n  {CHINESE}\r\n"
    assert plain_text(io.BytesIO(text.encode(encoding))) == text


def test_a_page_gives_what_a_browser_shows():
    page = b"""<title>Trip</title><style>p {}</style><script>let a = "<p>no</p>"</script><!-- no -->
        <p>Caf&eacute; <b>Ze</b>bra
        opens<br>at 9<table><tr><td>tea<td>3</table><img alt="a map"><pre>one\ntwo</pre>"""
    assert html_text(io.BytesIO(page)) == "Trip\nCafé Zebra opens\nat 9\ntea 3\na map\none\ntwo"


@pytest.mark.parametrize(("label", "codec", "text"), [("gb2312", "gbk", "朱镕基"), ("koi8-r", "koi8-r", "Привет")])
def test_a_page_is_read_in_the_encoding_that_it_declares(label, codec, text):
    assert html_text(io.BytesIO(f'<meta charset="{label}"><p>{text}'.encode(codec))) == text


def test_a_page_that_was_saved_again_as_utf8_is_not_garbled_by_its_old_label():
    assert html_text(io.BytesIO('<meta charset="iso-8859-1"><p>Café'.encode())) == "Café"


def test_an_email_gives_its_headers_each_text_once_and_the_names_of_its_files():
    message = f"""From: Mei <mei@example.org>
Subject: =?utf-8?q?Caf=C3=A9?=
Received: by a server
Content-Type: multipart/mixed; boundary=outer

--outer
Content-Type: multipart/alternative; boundary=inner

--inner
Content-Type: text/plain

See the HTML.
--inner
Content-Type: text/html; charset=gb2312
Content-Transfer-Encoding: base64

{base64.b64encode(f"<p>{CHINESE}</p>".encode("gbk")).decode()}
--inner--
--outer
Content-Type: application/pdf; name=ticket.pdf

%PDF
--outer
Content-Type: message/rfc822

Subject: Gate

It is B12.
--outer--
"""
    assert email_text(io.BytesIO(message.encode())).splitlines() == [
        *("From: Mei <mei@example.org>", "Subject: Café", "", CHINESE),
        *("[ticket.pdf]", "Subject: Gate", "", "It is B12."),
    ]


def test_a_word_file_joins_runs_and_leaves_out_deleted_text_and_field_codes():
    body = """<w:p><w:r><w:t>De</w:t></w:r> <w:r><w:t>posit</w:t><w:tab/><w:t>1400</w:t></w:r>
        <w:del><w:r><w:delText>900</w:delText></w:r></w:del><w:r><w:instrText>PAGE</w:instrText></w:r></w:p>
        <mc:Choice><w:p><w:r><w:t>押金</w:t></w:r></w:p></mc:Choice>
        <mc:Fallback><w:p><w:r><w:t>押金</w:t></w:r></w:p></mc:Fallback>"""
    note = word_xml("<w:p><w:r><w:t>Refundable</w:t></w:r></w:p>")
    data = zipped({"word/footnotes.xml": note, "word/document.xml": word_xml(body)})
    assert docx_text(io.BytesIO(data)) == "Deposit 1400\n押金\nRefundable"


def test_an_opendocument_file_does_the_same():
    body = """<text:tracked-changes><text:p>900</text:p></text:tracked-changes><text:h>Lease</text:h>
        <text:p>De<text:span>posit</text:span><text:s text:c="999999999999"/>1400<text:note>
        <text:note-citation>1</text:note-citation><text:p>Refundable</text:p></text:note></text:p>"""
    assert odt_text(io.BytesIO(odt(body))) == "Lease\nDeposit 1400\nRefundable"


@pytest.mark.parametrize(("read", "part"), [(docx_text, "word/document.xml"), (odt_text, "content.xml")])
def test_a_file_that_would_expand_too_far_is_refused_unparsed(read, part):
    with pytest.raises(PuError, match="once expanded is 64 MiB"):
        read(io.BytesIO(zipped({part: bytes(MAX_DOCUMENT_BYTES + 1)})))  # Parsing these bytes gives another error.
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
    with pytest.raises(PuError, match="declares XML entities"):
        read(io.BytesIO(zipped({part: f'<!DOCTYPE p [<!ENTITY e0 "ha">{entities}]><p><t>&e10;</t></p>'})))


@pytest.mark.parametrize(
    "data",
    [b"words", docx("<w:p/>")[:-30], docx("<w:p>"), odt(""), zipped({"word/document.xml": "<p/>"}, zipfile.ZIP_BZIP2)],
    ids=["no zip", "cut off", "bad XML", "another format", "bzip2"],
)
def test_a_damaged_word_file_is_refused(data):
    with pytest.raises(PuError, match="It is damaged"):
        docx_text(io.BytesIO(data))


def test_no_changed_byte_makes_a_word_file_raise_anything_else():
    data, refused = docx("<w:p><w:r><w:t>Deposit</w:t></w:r></w:p>"), 0
    for place in range(len(data)):
        try:
            assert docx_text(io.BytesIO(data[:place] + bytes([data[place] ^ 0xFF]) + data[place + 1 :])) == "Deposit"
        except PuError:
            refused += 1
    assert refused > len(data) // 2
