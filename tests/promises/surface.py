"""Everything that a program may rely on, one fact a line. After adding to it, record the addition:

    python -m tests.promises.surface

That only ever adds lines to surface.txt. A line that is no longer true is a break.
"""

import argparse
import inspect
import json
import os
import shlex
import subprocess
import sys
import tempfile
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path
from typing import get_args

import pu
from pu.agent.catalog import TOOLS
from pu.archive import records
from pu.cli.commands import COMMANDS
from pu.cli.main import build_parser, main
from pu.dashboard.actions import ACTIONS
from pu.dashboard.views import VIEWS
from pu.model.error_codes import ErrorCode

RECORD = Path(__file__).with_name("surface.txt")
# ID stands for the `id` of the last result that had one, and other capitals for that key's last value.
SESSION = """
capture 'Mei lives in Lisbon' --session s|show ID|check|close ID --reason none|feedback ID helpful --quote yes|log
set Mei city Lisbon --since 2019|show ID|set Mei city Porto|pending|confirm ID|revert ID|set Mei city Rome|reject ID
assert Mei 'plays go' --on 2020 --about me|assert Mei 'likes tea'|note Mei remark|flag Mei doubt|resolve ID
entity add Tom --alias Tommy|entity alias Tom T|entity rename Tom Thomas|entity type Tom person|entity link Tom Mei
entity add Tomas|entity merge Tomas Tom|entity list|entity show Mei|field alias car van|card me Mei|policy
followup add call --due tomorrow --about Mei|followup due|followup list|followup snooze ID|followup close ID
replay Mei|replay --changed-since 2020|history Mei|timeline|sql 'SELECT 1 AS one'|capture 'Tom is fond of Lisbon'
ask 'where does Mei live' --deep --explain -n 1|ask zebra|survey|gather Lisbon --line Mei|trace Mei|gate hello
lexicon add tea 茶|lexicon list|lexicon learned|lexicon remove tea|status|validate|validate --repair|review|reindex
import in.jsonl|import --list|import --undo BATCH|export out.jsonl|snapshot|snapshot --list|restore PATH|pull PATH
reweight|forget Tom|setup home|setup cursor --dry-run|setup exclude|setup strict on
dashboard --export page.html|show nothing
"""
# Maps whose keys are data, such as a field's name.
OPEN = {"fields", "reasons", "counts", "signals", "left_out", "respelt", "shared", "body"}


def _library():
    yield from (f"name pu.{name}" for name in pu.__all__)
    for name in records.__all__:
        fields = getattr(getattr(records, name), "_fields", ())
        yield from (f"record {name}[{place}] {field}" for place, field in enumerate(fields))
    for name, method in inspect.getmembers(pu.Archive, inspect.isfunction):
        if name == "__init__" or not name.startswith("_"):
            parameters = list(inspect.signature(method).parameters.values())[1:]
            needed = [one.name for one in parameters if one.default is one.empty]
            yield f"method {name} needs ({', '.join(needed)})"
            for place, one in enumerate(parameters):
                where = "keyword" if one.kind is one.KEYWORD_ONLY else place
                yield f"method {name} {where} {one.name}" + ("" if one.default is one.empty else f"={one.default!r}")


def _commands():
    for name in COMMANDS:
        actions = [action for action in build_parser(name)._actions if not isinstance(action, argparse._HelpAction)]
        needed = [
            (action.option_strings or ["ARGUMENT"])[-1] for action in actions if action.required and action.nargs != "*"
        ]
        yield f"command {name} needs ({' '.join(needed)})"
        for action in actions:
            for flag in action.option_strings:
                yield f"command {name} {flag}" + " VALUE" * (action.nargs != 0)
                yield from (f"command {name} {flag} {choice}" for choice in action.choices or ())


def _errors():
    yield from (f"error {code}" for code in get_args(ErrorCode))


def _schema(path, schema):
    yield f"{path} {schema.get('type')} needs ({' '.join(schema.get('required', ()))})"
    yield from (f"{path} may be {choice}" for choice in schema.get("enum", ()))
    for name, inner in (schema.get("properties", {}) | ({"[]": schema["items"]} if "items" in schema else {})).items():
        yield from _schema(f"{path}.{name}", inner)


def _keys(path, value, depth=2):
    """Deeper objects are records, whose fields are listed as such."""
    for item in value if isinstance(value, list) else [value]:
        for key, inner in item.items() if isinstance(item, dict) and depth else ():
            yield f"{path}.{key}"
            yield from () if key in OPEN else _keys(f"{path}.{key}", inner, depth - 1)


def _session():
    Path("in.jsonl").write_text('{"text": "imported"}')
    last = {}
    for line in SESSION.strip().replace("\n", "|").split("|"):
        words = shlex.split(line)
        with redirect_stdout(StringIO()) as printed:
            main([*(last.get(word, word) for word in words), "--json"])
        result = json.loads(printed.getvalue())
        assert ("error" in result) == (line == "show nothing"), (line, result)
        last |= {key.upper(): result[key] for key in ("id", "batch", "path") if result.get(key)}
        name = " ".join(words[:2]) if " ".join(words[:2]) in COMMANDS else words[0]
        yield from _keys(f"json {name} ", result)


def _json_keys():
    """The session runs in a process of its own, with a home that is thrown away."""
    with tempfile.TemporaryDirectory() as folder:
        homes = dict.fromkeys(("HOME", "USERPROFILE", "APPDATA", "XDG_CONFIG_HOME"), folder)
        root = str(Path(__file__).parents[2])
        environment = os.environ | homes | {"PU_HOME": f"{folder}/archive", "PYTHONPATH": root}
        code = "from tests.promises.surface import _session; print(*list(_session()), sep='\\n')"
        done = subprocess.run(
            [sys.executable, "-c", code], env=environment, cwd=folder, capture_output=True, stdin=subprocess.DEVNULL
        )
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout.decode().splitlines()


def current():
    tools = (line for tool in TOOLS for line in _schema(f"tool {tool['name']}", tool["inputSchema"]))
    routes = [f"route GET /api/{view}" for view in VIEWS] + [f"route POST /api/{action}" for action in ACTIONS]
    return {*_library(), *_commands(), *_errors(), *tools, *routes, *_json_keys()}


def recorded():
    return set(RECORD.read_text("utf-8").splitlines())


if __name__ == "__main__":
    RECORD.write_text("".join(line + "\n" for line in sorted(recorded() | current())), "utf-8")
