"""`pu derive --files`, with real files and real programs."""

import json
import os
import shlex
import shutil
import signal
import subprocess
import sys

import pytest
import running
from sample_files import docx, odt, pdf

from pu import Archive, PuError

PRINT_FILE = "print(open(sys.argv[1]).read())"


def needs(program):
    missing = not shutil.which(program) and not os.environ.get("REQUIRE_FILE_READERS")
    return pytest.mark.skipif(missing, reason=f"needs {program}")


def python(code):
    """A command that runs this code with the file as its argument."""
    return shlex.join([sys.executable, "-c", f"import os, sys, time, pu\n{code}", "{}"])


def outcomes(result):
    return {file.name: file.outcome for file in result.files}


def texts(archive):
    return [capture.text for capture in archive.log(n=0) if capture.role == "derived"]


@pytest.fixture(autouse=True)
def temporary_folder(tmp_path, monkeypatch):
    """Every test also shows that no copy is left behind."""
    (folder := tmp_path / "temporary").mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    monkeypatch.setenv("OMP_THREAD_LIMIT", "1")  # Tesseract's threads wait on each other when the cores are busy.
    monkeypatch.setenv("PYTHONPATH", str(running.ROOT))
    monkeypatch.setattr("tempfile.tempdir", str(folder))
    yield folder
    assert list(folder.iterdir()) == []


@pytest.fixture
def attach(pu, tmp_path):
    def attach(name, data, *flags):
        (tmp_path / name).write_bytes(data)
        return pu("capture", "--attach", tmp_path / name, *flags).out.split()[-1]

    return attach


@pytest.mark.parametrize(
    ("name", "data", "reader"),
    [
        ("a.MD", b"one umbrella", "pu"),
        ("a.html", b"<p>one umbrella", "pu"),
        ("a.eml", b"Subject: lost\n\none umbrella", "pu"),
        ("a.docx", docx("<w:p><w:r><w:t>one umbrella</w:t></w:r></w:p>"), "pu"),
        ("a.odt", odt("<text:p>one umbrella</text:p>"), "pu"),
        pytest.param("a.pdf", pdf("one umbrella"), "pdftotext", marks=needs("pdftotext")),
        pytest.param(
            "a.png",
            (running.ROOT / "tests/fixtures/attachments/receipt.png").read_bytes(),
            "tesseract",
            marks=needs("tesseract"),
        ),
    ],
    ids=["md", "html", "eml", "docx", "odt", "pdf", "png"],
)
def test_an_attachment_is_found_by_a_word_inside_it(pu, archive, attach, name, data, reader):
    id = attach(name, data, "--at", "2021-05-04")
    assert (archive.ask("umbrella").hits, archive.status().unread_attachments) == ([], 1)
    assert archive.derive_files().read == 1
    [hit] = archive.ask("umbrella").hits
    assert (hit.role, hit.speaker, hit.file, hit.extracted_by) == ("derived", None, name, reader)
    assert f"2021-05-04  (derived)  {name}, read by {reader}" in pu("ask", "umbrella").out
    assert pu("show", id, "--raw").stdout == data
    assert (archive.status().unread_attachments, archive.derive_files().files) == (0, [])
    assert archive.validate().status != "failed"


@needs("tesseract")
def test_a_list_of_paths_named_as_a_picture_does_not_have_those_files_read(archive, attach):
    attach("list.png", f"{running.ROOT}/tests/fixtures/attachments/receipt.png\n".encode())
    assert (outcomes(archive.derive_files()), texts(archive)) == ({"list.png": "failed"}, [])


def test_bad_files_are_reported_once_and_do_not_stop_the_rest(archive, attach):
    for name, data in {"bad.docx": b"no zip", "blank.txt": b" \n", "talk.m4a": b"spoken", "good.txt": b"kept"}.items():
        attach(name, data)
    first = {"bad.docx": "failed", "blank.txt": "no text", "good.txt": "text extracted", "talk.m4a": "skipped"}
    assert (outcomes(archive.derive_files()), texts(archive)) == (first, ["kept"])
    again = archive.derive_files()
    assert (again.batch, outcomes(again), archive.status().unread_attachments) == (None, {"talk.m4a": "skipped"}, 1)
    assert outcomes(archive.derive_files(retry=True)).keys() == first.keys() - {"good.txt"}
    archive.derive_files(python(PRINT_FILE))
    assert texts(archive) == ["no zip", "spoken", "kept"]


def test_a_pdf_waits_for_its_program(archive, attach, monkeypatch):
    attach("a.pdf", pdf("words"))
    monkeypatch.setenv("PATH", "")
    assert [file.reason for file in archive.derive_files().files] == ["Install pdftotext to read it."]
    assert archive.status().unread_attachments == 1


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ("print('half'); sys.exit('no model')", "status 1. no model"),
        ("print('half', flush=True); time.sleep(600)", "stopped after 2 seconds"),
        ("for _ in range(17): print('x' * 2**20)", "16 MiB"),
        ("sys.stdout.buffer.write(bytes(range(256)))", "encoding"),
    ],
    ids=["fails", "hangs", "floods", "prints bytes"],
)
def test_a_command_that_goes_wrong_leaves_no_text_and_may_be_mended(archive, attach, code, reason):
    attach("talk.m4a", b"spoken")
    [file] = archive.derive_files(python(code), timeout=2 if "sleep" in code else 60).files
    assert (file.outcome, texts(archive)) == ("failed", []) and reason in file.reason
    assert archive.derive_files(python(code)).files == []
    assert archive.derive_files(python(PRINT_FILE)).read == 1


@pytest.mark.parametrize("command", ["", "no-such-program {}", "'open {}", shlex.quote(sys.executable)])
def test_a_command_that_cannot_work_marks_nothing(archive, attach, command):
    attach("talk.m4a", b"spoken")
    with pytest.raises(PuError) as raised:
        archive.derive_files(command)
    assert (raised.value.code, archive.status().unread_attachments) == ("usage", 1)


def test_the_command_gets_a_copy_under_a_plain_name(pu, archive, attach):
    id = attach("a b; $(c).M4A", b"spoken")
    archive.derive_files(python("open(sys.argv[1], 'w').write('spoilt'); print(os.path.basename(sys.argv[1]))"))
    assert (texts(archive), pu("show", id, "--raw").stdout) == (["attachment.m4a"], b"spoken")


def test_what_is_private_stays_so_and_goes_to_a_command_only_if_asked(archive, attach):
    attach("a.txt", b"umbrella one", "--private")
    attach("b.m4a", b"umbrella two", "--private")
    attach("c.m4a", b"umbrella three", "from Mira")
    archive.add_entity("Mira", private=True)
    assert archive.for_agent().status().unread_attachments == 0
    result = archive.derive_files(python(PRINT_FILE))
    assert outcomes(result) == {"a.txt": "text extracted", "b.m4a": "skipped", "c.m4a": "skipped"}
    assert archive.derive_files(python(PRINT_FILE), include_private=True).read == 2
    assert (len(archive.ask("umbrella").hits), archive.for_agent().ask("umbrella").hits) == (3, [])


def test_no_lock_is_held_and_what_is_forgotten_meanwhile_leaves_no_text(archive, attach):
    ids = [attach("a.m4a", b"umbrella one"), attach("b.m4a", b"umbrella two")]
    forget = f"for id in {ids}: pu.Archive(timeout=0).forget(id, apply=True)\n{PRINT_FILE}"
    assert (archive.derive_files(python(forget)).files, archive.log()) == ([], [])


def test_undo_then_deriving_again(archive, attach):
    attach("a.txt", b"umbrella")
    attach("blank.txt", b" ")
    archive.undo_derivation(archive.derive_files().batch)
    assert (archive.ask("umbrella").hits, archive.status().unread_attachments) == ([], 2)
    assert outcomes(archive.derive_files()) == {"a.txt": "text extracted", "blank.txt": "no text"}
    assert len(archive.ask("umbrella").hits) == 1


@pytest.mark.parametrize("page", [b"<p>um<b>brell</b>a", b"umbrella"], ids=["own blob", "the attachment's blob"])
def test_forgetting_the_attachment_erases_its_text_even_from_an_undone_run(archive, attach, home, page):
    id = attach("a.html", page)
    archive.undo_derivation(archive.derive_files().batch)
    archive.derive_files()
    assert any(b"umbrella" in data for data in running.contents(home).values())
    archive.forget(id, apply=True)
    assert not any(b"umbrell" in data or b"a.html" in data for data in running.contents(home).values())
    assert archive.validate().status != "failed"


def test_forgotten_text_does_not_come_back_unless_its_whole_run_is_forgotten(archive, attach):
    attach("a.txt", b"umbrella")
    result = archive.derive_files()
    archive.forget(result.files[0].capture, apply=True)
    assert archive.derive_files(retry=True).files == []
    archive.forget(result.batch, apply=True)
    assert archive.derive_files().read == 1


def test_the_text_and_the_marks_travel_with_a_pull(archive, attach, home, tmp_path):
    attach("a.txt", b"umbrella")
    attach("bad.docx", b"no zip")
    archive.derive_files()
    (other := Archive(tmp_path / "other")).pull(home)
    assert [hit.file for hit in other.ask("umbrella").hits] == ["a.txt"]
    assert other.derive_files().files == []


def test_the_hook_does_not_give_the_text_as_the_users_words(pu, archive, attach):
    attach("letter.txt", b"My sister lives in Lisbon and keeps bees.")
    archive.derive_files()
    event = {"hook_event_name": "UserPromptSubmit", "prompt": "Does my sister in Lisbon still keep bees?"}
    context = pu("hook", stdin=json.dumps(event), env={"PU_HOOK_SECONDS": 50}).out
    assert "letter.txt" in context and "nobody's words" in context


def test_the_command_line(pu, attach, home):
    for name, data in {"a.txt": b"one", "bad.docx": b"no zip", "b.txt": b"two", "talk.m4a": b"spoken"}.items():
        attach(name, data)
    assert "4 attachments; `pu derive --files`" in pu("status").out
    before = running.contents(home / "sources")
    assert "Would read 3 attachments; 1 skipped." in pu("derive", "--files", "--dry-run").err
    assert running.contents(home / "sources") == before
    assert json.loads(pu("derive", "--files", "-n", 1, "--json").out)["read"] == 1
    second = pu("derive", "--files", status=1)
    assert "Could not read bad.docx" in second.err and "--with 'COMMAND {}'" in second.err
    pu("derive", "--undo", second.out.strip())
    assert json.loads(pu("status", "--json").out)["unread_attachments"] == 3
    quiet = pu("derive", "--files", "--with", python(PRINT_FILE), "-q")
    assert (quiet.out, quiet.err) == ("", "")


@running.posix_only
@pytest.mark.parametrize("stop", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_stopped_run_keeps_what_it_read_and_is_resumed(archive, attach, tmp_path, stop):
    attach("a.txt", b"one")
    attach("talk.m4a", b"two")
    os.mkfifo(pipe := tmp_path / "started")
    command = python(f"print(os.getpid(), file=open({str(pipe)!r}, 'w'), flush=True); time.sleep(600)")
    with subprocess.Popen(running.command("derive", "--files", "--with", command), stderr=subprocess.DEVNULL) as run:
        program = int(pipe.read_text())
        run.send_signal(getattr(signal, stop))
        assert run.wait(running.PATIENCE) == 130
    with pytest.raises(ProcessLookupError):
        os.kill(program, 0)
    assert outcomes(archive.derive_files(python(PRINT_FILE))) == {"talk.m4a": "text extracted"}
    assert texts(archive) == ["one", "two"]
