"""Every stated limit is refused by name, by a process with little memory, and the archive stays as it was."""

import json
import os
import struct
import subprocess
import sys
import threading
import zipfile
from contextlib import contextmanager, suppress

import pytest
import running

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on address space")

MIB = 1 << 20
CAP = 400 * MIB
LABEL = "x" * 4097


@pytest.fixture(autouse=True)
def unchanged(archive, home, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    archive.set("Mei", "city", "Oslo")
    before = running.contents(home)
    yield
    assert running.contents(home) == before


@contextmanager
def started(*args, stdin=b"", endless=b"", cap=CAP):
    """pu under the cap, given `stdin` and then `endless` over and over."""
    words = ["sh", "-c", f'ulimit -v {cap >> 10} && exec "$@"', "sh", *running.command(*args)]
    reading, writing = os.pipe()

    def feed():
        with suppress(BrokenPipeError), open(writing, "wb") as pipe:
            pipe.write(stdin)
            while endless:
                pipe.write(endless * (MIB // len(endless)))

    with subprocess.Popen(words, stdin=reading, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        os.close(reading)
        threads = [threading.Thread(target=feed), threading.Timer(running.PATIENCE, process.kill)]
        for thread in threads:
            thread.start()
        try:
            yield process
        finally:
            process.kill()
            threads[1].cancel()
            threads[0].join()


def capped(*args, status=1, **options):
    with started(*args, **options) as process:
        stdout, stderr = process.communicate()
    return running.checked(running.Result(process.returncode, stdout, stderr), status)


def refusal(*args, code="over-limit", **options):
    result = capped(*args, **options)
    assert result.out == "" and result.err.count("\n") == 1 and result.err.endswith(f"[{code}]\n"), result
    return result.err


def sparse(name, size):
    with open(name, "wb") as file:
        file.truncate(size)
    return name


@pytest.mark.parametrize(
    ("command", "limit"),
    [
        ("capture", "a text capture is 16 MiB"),
        ("capture --file /dev/stdin", "a text capture is 16 MiB"),
        ("gate", "a text is 16 MiB"),
        ("gate --batch", "a text is 16 MiB"),
        ("ask", "a question is 64 KiB"),
        ("gather", "a question is 64 KiB"),
        ("trace", "a clue is 64 KiB"),
        ("sql", "a query is 64 KiB"),
        ("import -", "an import from a pipe is 256 MiB"),
        ("import /dev/stdin", "an import from a pipe is 256 MiB"),
    ],
)
def test_an_endless_pipe_is_refused(command, limit):
    assert f"The limit for {limit}" in refusal(*command.split(), endless=b"word ")


@pytest.mark.parametrize("command", ["ask", "gather", "trace", "sql"])
def test_a_question_is_never_cut_to_fit_where_its_lines_are_blank(command):
    assert "64 KiB" in refusal(command, stdin=b"SELECT 1" + b"\n" * (64 << 10) + b"and the rest")


def test_an_endless_line_of_a_batch_is_answered_without_waiting_for_its_end():
    with started("ask", "--batch", endless=b"word ") as process:
        assert "a question is 64 KiB" in json.loads(process.stdout.readline())["error"]["message"]


def test_a_file_one_byte_too_large_is_refused():
    assert "a text capture is 16 MiB" in refusal("capture", "--file", sparse("text", 16 * MIB + 1))
    assert "an attachment is 2 GiB" in refusal("capture", "a film", "--attach", sparse("film", 2048 * MIB + 1))


@pytest.mark.parametrize(
    "command",
    [
        "capture words --session *",
        "capture words --speaker *",
        "capture words --key *",
        "entity add *",
        "entity alias Mei *",
        "entity link Mei me --as *",
        "set Mei * Oslo",
        "set Mei city *",
        "assert Mei *",
        "followup add * --due tomorrow",
        "lexicon add word *",
    ],
)
def test_a_label_one_byte_too_long_is_refused(command):
    assert "is 4 KiB" in refusal(*command.replace("*", LABEL).split())


@pytest.mark.parametrize("depth", [201, 1_000_000])
@pytest.mark.parametrize("layout", ["{}\n", "[{}]"])
def test_json_nested_too_deep_is_refused(depth, layout):
    row = '{"text": "words", "more": ' + "[" * (depth - 1) + "]" * (depth - 1) + "}"
    assert "200" in refusal("import", "-", stdin=layout.format(row).encode())


def test_an_imported_message_that_is_too_long_is_refused_with_the_rows_before_it():
    rows = b'{"text": "fine"}\n{"text": "%s"}\n' % (b"x" * (16 * MIB + 1))
    assert "a text capture is 16 MiB" in refusal("import", "-", stdin=rows, code="bad-row")


def test_a_line_with_no_end_is_refused_by_its_limit_or_else_for_want_of_memory():
    with open("rows.jsonl", "wb") as file:
        file.write(b'{"text": "fine"}\n' * 10_000)
        file.truncate(257 * MIB)
    command = ("import", "rows.jsonl", "--encoding", "utf-8")
    assert "256 MiB" in refusal(*command, cap=700 * MIB)
    assert "not enough memory" in refusal(*command, cap=150 * MIB, code="out-of-memory")


def listing(entries):
    """A zip that is only a list of files, each with the packed and expanded size given."""
    rows = b"".join(struct.pack("<4s16xIIH16x", b"PK\1\2", packed, size, 1) + b"a" for packed, size in entries)
    with open("export.zip", "wb") as file:
        file.write(b"PK\3\4" + rows + struct.pack("<4s8xIIH", b"PK\5\6", len(rows), 4, 0))
    return "export.zip"


def test_a_zip_that_would_expand_too_far_is_refused():
    with zipfile.ZipFile("export.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as target:
        target.writestr("notes.txt", bytes(65 * MIB))
    assert "a zip's expansion is 200 times" in refusal("import", "export.zip")
    assert "a zip's expanded size is 32 GiB" in refusal("import", listing([(1 << 30, 3 << 30)] * 11))


def test_a_zip_of_too_many_files_is_refused():
    assert "the files in a zip is 200,000" in refusal("import", listing([(0, 0)] * 200_001))
    with open("export.zip", "wb") as file:
        file.write(b"PK\3\4")
        file.seek(4 + 65 * MIB)
        file.write(struct.pack("<4s8xIIH", b"PK\5\6", 65 * MIB, 4, 0))
    assert "a zip's list of files is 64 MiB" in refusal("import", "export.zip")


def test_an_endless_mcp_frame_is_refused_without_waiting_for_its_end():
    with started("mcp", endless=b"[") as process:
        assert "a frame is 48 MiB" in json.loads(process.stdout.readline())["error"]["message"]


def test_the_mcp_server_goes_on_after_a_frame_or_a_text_that_is_too_large():
    call = {"name": "personal_remember", "arguments": {"text": "x" * (16 * MIB + 1), "keep": True}}
    request = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}).encode()
    frame, text = map(json.loads, capped("mcp", stdin=bytes(48 * MIB + 1) + b"\n" + request, status=0).out.splitlines())
    assert "a frame is 48 MiB" in frame["error"]["message"]
    assert text["result"]["isError"] and "a text capture is 16 MiB" in text["result"]["content"][0]["text"]


def test_the_hook_refuses_an_endless_event_and_too_long_a_prompt_without_blocking_the_client(monkeypatch):
    monkeypatch.setenv("PU_HOOK_SECONDS", "600")  # A loaded machine may take long to reach the limit.
    opening = b'{"hook_event_name": "UserPromptSubmit", "prompt": "My sister is ill. '
    endless = capped("hook", stdin=opening, endless=b"word ", status=0)
    assert "a hook's event is 112 MiB" in endless.err
    told = capped("hook", stdin=opening + b"x" * 16 * MIB + b'"}', status=0).json["systemMessage"]
    assert "did not keep this prompt" in told and "a text capture is 16 MiB" in told
