"""Fuzz one parser: `python tests/fuzz/run.py dates -max_total_time=180`, after `pip install -e '.[fuzz]'`.

A harness is a module here with `seeds()`, which gives inputs, and `check(data)`, which raises if a property fails.
Flags go to libFuzzer. The run goes on after a fault, and saves the first input for each place that fails.
"""

import importlib
import json
import os
import random
import sys
import tempfile
import traceback
from contextlib import suppress
from pathlib import Path

import atheris

HERE = Path(__file__).resolve().parent
ODD = [
    *(None, True, False, 0, -1, 1, 2, 0.5, 1e308, -1e18, 1 << 52, 1 << 63, 10**30, [], {}, [[]], [None], {"": {}}),
    *("", " ", "\0", "\ud800", "\n", "me", "0", "²", "%", "字", "x" * 5000, "0001-01-01", "9999-12-31"),
    *("0001-01-01T00:00:00+14:00", "9999-12-31T23:59:59-12:00", "9999", "0001", "999 year", "utf-16", "idna"),
]


def places(value):
    """Every container inside a JSON value, once with each of its keys."""
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


def reshaped(data, chance):
    """JSON or JSON lines with a few values changed. Changing bytes seldom gets past a JSON parser."""
    try:
        values = [json.loads(data)]
    except ValueError:
        values = [json.loads(line) for line in data.splitlines()]
    found = list(places(values))
    for _ in range(chance.randint(1, 4)):
        (holder, key), (other, name) = chance.choice(found), chance.choice(found)
        namesakes = [place[word] for place, word in found if word == key and isinstance(place, dict) and word in place]
        way = chance.randrange(6)
        if way == 0:
            del holder[key]
        elif way == 1 and isinstance(holder, dict):
            holder[str(name)] = json.loads(json.dumps(other[name]))
        else:
            new = other[name] if way == 2 else chance.choice(namesakes if way == 3 and namesakes else ODD)
            holder[key] = json.loads(json.dumps(new))
    return "".join(json.dumps(value) + "\n" for value in values).encode()


def mutate(data, most, seed):
    chance = random.Random(seed)
    if data.lstrip()[:1] in (b"{", b"[") and chance.random() < 0.7:
        with suppress(ValueError, LookupError, RecursionError):
            return reshaped(data, chance)[:most]
    return atheris.Mutate(data, most)


def main(name, *flags):
    work = Path(tempfile.mkdtemp(prefix=f"pu-fuzz-{name}-"))
    os.environ.update(dict.fromkeys(("HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "PU_HOME"), str(work / "user")))
    sys.path[:1] = [str(HERE.parent), str(HERE.parents[1])]
    failed = set()

    def check(data):
        try:
            harness.check(data)
        except Exception as error:
            place = [frame[:2] for frame in traceback.extract_tb(error.__traceback__) if "/lib/" not in frame[0]][-1]
            if place not in failed:
                failed.add(place)
                (saved := work / f"fault-{len(failed)}").write_bytes(data)
                print(f"FAULT {saved}\n{traceback.format_exc(-4)}", file=sys.stderr)

    with atheris.instrument_imports(include=["pu"]):  # To the end, since pu imports on demand.
        harness = importlib.import_module(f"fuzz.{name}")
        (corpus := work / "corpus").mkdir()
        for number, seed in enumerate(harness.seeds()):
            (corpus / str(number)).write_bytes(seed)
            check(seed)
        defaults = ["-timeout=20", "-max_len=32768", "-print_final_stats=1", f"-artifact_prefix={work}/"]
        atheris.Setup([sys.argv[0], *defaults, *flags, str(corpus)], check, custom_mutator=mutate)
        atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:]) if sys.argv[1:] else sys.exit(__doc__)
