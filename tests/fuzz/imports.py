"""Any file, through the importers, with its format told by content."""

import io
import zipfile
from pathlib import Path

from fuzz import sample

from pu import Archive
from pu.importers.pipeline import detect
from pu.importers.reader_types import ImportedMessage, ReadOptions
from pu.importers.readers.source import bytes_source
from pu.model.errors import PuError

FORMATS = Path(__file__).parents[1] / "fixtures" / "formats"
MORE = [
    b'{"text": "hello", "at": "2024-03-01T10:00:00Z", "speaker": "Mei", "session": 7, "role": "user", "id": "a"}\n',
    b'text,at,speaker\r\n"a, b",03/14/2024 10:00,Mei\r\nc,1709287200,\r\n',
    b"BEGIN:VCARD\nVERSION:2.1\nFN:Mei\nN;ENCODING=QUOTED-PRINTABLE;CHARSET=UTF-8:=E6=9E=97;Mei\nBDAY:--0304\nEND:VCARD\n",
    b"First Name,Last Name,Birthday,E-mail 1 - Value\nMei,Lin,1990-03-04,mei@example.org\n",
]


def seeds():
    paths = [path for path in sorted(FORMATS.rglob("*")) if path.is_file() and path.name != "expected.json"]
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as stored:
        stored.writestr("notes/2024-03-01.md", "---\ndate: 2024-03-02\n---\n# A day\nwords")
    return [*(path.read_bytes() for path in paths), *MORE, packed.getvalue()]


def name_of(data):
    start = data.lstrip(b"\xef\xbb\xbf")[:2]
    if start == b"PK":
        return "file.zip"
    if start[:1] == b"{" or start in (b"[{", b"[\n"):
        return "file.json"
    return "2024-03-01.md" if start in (b"--", b"# ") else "file.csv" if data[:40].count(b",") > 1 else "file.txt"


def check(data):
    name = name_of(data)
    try:
        readings = detect.readings(bytes_source(name, data), None, ReadOptions(date_order="dmy"))
        if not [item for reading in readings for item in reading.items if isinstance(item, ImportedMessage)]:
            return
    except PuError as error:
        assert error.code and error.cause
        return
    with sample.folder({name: data}) as root:
        archive = Archive(root / "archive")
        try:
            first = archive.import_files([root / name], all=True, date_order="dmy")
        except PuError:
            assert not archive.exists()
            return
        if first.added:
            assert archive.validate().status != "failed"
            assert archive.import_files([root / name], all=True, date_order="dmy").added == 0
