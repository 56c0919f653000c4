import errno

import pytest

from pu.importers.readers import text_stream
from pu.importers.readers.source import Source, bytes_source
from pu.importers.readers.text_stream import lines, open_text
from pu.model.errors import PuError

EXACT = "text\r\nĐà Lạt 记忆 🎉\rone\u2028two\x85\n\ufeffend"


def decoded(data, encoding=None):
    with open_text(bytes_source("f", data), encoding) as text:
        return text.read()


def refusal(data, encoding=None):
    with pytest.raises(PuError) as caught:
        decoded(data, encoding)
    return caught.value


@pytest.mark.parametrize("codec", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be", "gb18030"])
def test_a_byte_order_mark_decides_and_nothing_else_is_dropped(codec):
    data = ("\ufeff" + EXACT).encode(codec)
    assert decoded(data) == decoded(data, "cp1252") == EXACT


@pytest.mark.parametrize("codec", ["utf-8", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize(
    "text", [EXACT, "", "text\n" + "我妈下周来看我们一家人" * 50 + "\n", "Привет, как ваши дела\n"]
)
def test_unicode_needs_no_mark(codec, text):
    assert decoded(text.encode(codec)) == text


def test_stray_zeros_do_not_make_utf16():
    assert decoded(b"text\na\0b\0\n") == "text\na\0b\0\n"


@pytest.mark.parametrize("text", ["你好", "张伟,ok", "周六用docker部署新服务", "好的🎉", "我对花生过敏。", "谢谢你"])
def test_chinese_is_recognised(text):
    assert decoded(f"text\n{text}\n".encode("gb18030")) == f"text\n{text}\n"


@pytest.mark.parametrize(
    "text", ["café", "Müller", "Größe", "informação", "à Paris", "It’s “fine” – €5…", "¿Qué?", "20°C", "blåbær og øl"]
)
def test_western_text_is_recognised(text):
    assert decoded(f"text\n{text}\n".encode("cp1252")) == f"text\n{text}\n"


@pytest.mark.parametrize(
    ("text", "codec"),
    [
        ("Привет, как дела?", "cp1251"),
        ("Καλημέρα σε όλους", "cp1253"),
        ("Byłem wczoraj w Łodzi", "cp1250"),
        ("Příliš žluťoučký kůň", "cp1250"),
        ("Bugün hava çok sıcak", "cp1254"),
        ("今日はいい天気ですね", "shift_jis"),
        ("今日はいい天気ですね", "euc_jp"),
        ("안녕하세요 오늘 날씨가 좋네요", "euc_kr"),
        ("我媽媽下週要來台北", "big5"),
        ("Grüße aus München, schön", "mac_roman"),
    ],
)
def test_other_encodings_are_asked_about_and_read_when_named(text, codec):
    data = f"text\n{text}\n".encode(codec)
    assert "--encoding" in refusal(data).hint
    assert decoded(data, codec) == f"text\n{text}\n"


def test_the_whole_file_is_judged_not_its_start():
    text = "plain\n" * 100_000 + "café\n"
    assert decoded(text.encode("cp1252")) == text


def test_damaged_utf8_is_refused_at_its_line_and_not_read_as_something_else():
    assert refusal("café\n".encode() * 100_000 + b"caf\xe9\n").cause.startswith("f, line 100001: these bytes are not")
    assert refusal("one\n记忆".encode()[:-1]).cause.startswith("f, line 2: ")
    assert refusal(b"one\ncaf\xe9\n", "utf-8").cause.startswith("f, line 2: ")


@pytest.mark.parametrize("name", ["klingon", "hex", "utf\0"])
def test_an_unknown_encoding_is_bad_usage(name):
    assert refusal(b"text", name).exit_status == 2


def test_a_picture_is_not_text():
    assert refusal(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\x01\0\0\0\x01\0\x08\x06").code == "not-text"


def test_a_failing_disk_is_reported_with_the_name():
    def fail():
        raise OSError(errno.EIO, "Input/output error")

    with pytest.raises(PuError, match="Cannot read 'f': Input/output error"), open_text(Source("f", fail, 1)):
        pass


def test_an_endless_line_is_refused(monkeypatch):
    monkeypatch.setattr(text_stream, "RECORD_CHARACTERS", 1024)
    with open_text(bytes_source("f", b"x" * 5000)) as text, pytest.raises(PuError, match="a line of f is 1 KiB"):
        list(lines(text, "f"))
