"""However a sample is damaged, reading it gives messages that can be stored, or an error that explains itself."""

import io
import json
import random
import zipfile
from pathlib import Path

import pytest

from pu.importers.pipeline import detect
from pu.importers.reader_types import ImportedMessage, ReadOptions
from pu.importers.readers.source import bytes_source
from pu.model import limits
from pu.model.errors import PuError
from pu.model.time import decode_when

SAMPLES = Path(__file__).parents[2] / "fixtures" / "formats"
MISREAD = SAMPLES.with_name("misread")
FILES = sorted(
    path.relative_to(SAMPLES).as_posix()
    for path in SAMPLES.glob("*/**/*")
    if path.is_file() and path.name not in ("expected.json", "optional.json")
)
ROUNDS = 60
OPTIONS = ReadOptions(me="Mira Okafor")
PIECES = [
    b"\0",
    b"\xff",
    b"\r",
    b"\n",
    b'"',
    b",",
    b"[" * 3000,
    b"\\ud83d",
    b"9" * 30,
    b"0000",
    b"\xe2\x80\x8e",
    b"---\n",
]
VALUES = [None, True, -1, 1e300, 10**30, "", " ", "\ud83d", "x" * 5000, "9999-12-31T23:59:59-12:00", [], [[]], {}, [{}]]


def with_bytes_changed(rng, data):
    for _ in range(rng.randint(1, 3)):
        start = rng.randrange(len(data) + 1)
        end = rng.choice([start, start + 1, start + 1, start + rng.randrange(40), len(data)])
        piece = rng.choice([b"", rng.randbytes(1), b"%d" % rng.randrange(10), rng.choice(PIECES), data[start:end] * 2])
        data = data[:start] + piece + data[end:]
    return data


def places(value):
    for key in value if type(value) is dict else range(len(value)) if type(value) is list else ():
        yield value, key
        yield from places(value[key])


def with_values_changed(rng, data):
    """Still JSON, so that the damage gets past the parser. Anything else has its bytes changed."""
    for pieces in ([data], data.split(b"\n")[:-1]):
        try:
            values = list(map(json.loads, pieces))
        except ValueError:
            continue
        if found := list(places(values)):
            for parent, key in rng.sample(found, 1 + len(found) // 40):
                parent[key] = json.loads(json.dumps(rng.choice(VALUES)))
            return "".join(json.dumps(value) + "\n" for value in values).encode()
    return with_bytes_changed(rng, data)


def mutated(rng, data):
    change = rng.choice([with_bytes_changed, with_values_changed])
    if not data.startswith(b"PK") or rng.random() < 0.5:
        return change(rng, data)
    with zipfile.ZipFile(io.BytesIO(data)) as opened:
        return zipped({name: change(rng, opened.read(name)) for name in opened.namelist()})


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as opened:
        for name, data in files.items():
            opened.writestr(name, data)
    return buffer.getvalue()


def faults(source, format):
    try:
        items = [item for reading in detect.readings(source, format, OPTIONS) for item in reading.items]
    except PuError as error:
        return [] if error.cause and error.hint and "\n" not in str(error) else [error]
    return [item for item in items if isinstance(item, ImportedMessage) and not is_storable(item)]


def is_storable(message):
    labels = [label for label in (message.ref, message.session, message.speaker) if label is not None]
    return (
        message.text.encode().strip()
        and all(len(label.encode()) <= limits.LABEL_BYTES for label in labels)
        and message.role in ("user", "assistant", "other", "derived")
        and (message.at is None or decode_when(message.at.encode()).iso() == message.at.iso())
    )


@pytest.mark.parametrize("file", FILES)
def test_a_damaged_sample_gives_a_result_or_a_clear_error(file):
    data, format = (SAMPLES / file).read_bytes(), file.partition("/")[0]
    vault = {other: (SAMPLES / other).read_bytes() for other in FILES if "/vault/" in other and "/vault/" in file}
    for number in range(ROUNDS):
        damaged = mutated(random.Random(f"{file} {number}"), data)
        source = bytes_source("vault.zip", zipped(vault | {file: damaged})) if vault else bytes_source(file, damaged)
        assert faults(source, format if number % 2 else None) == [], number


@pytest.mark.parametrize("path", sorted(MISREAD.rglob("*.*")), ids=lambda path: path.relative_to(MISREAD).as_posix())
def test_so_does_a_damaged_file_in_a_rarer_layout(path):
    for number in range(ROUNDS):
        damaged = mutated(random.Random(number), path.read_bytes())
        assert faults(bytes_source(path.name, damaged), None) == [], number
