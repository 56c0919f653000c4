"""A forked session copies its parent's messages. They are kept once, whichever of the two is imported, and when."""

import json

import pytest

from pu.model.time import utc

START = 1772366400  # Noon on 1 March 2026.
FIRST, SECOND = "My dad died last week", "My sister lives in Porto"


def iso(second):
    return utc(second * 1_000_000).isoformat()


def claude_code(session, prompts):
    about = {"type": "user", "parentUuid": None, "sessionId": session}
    return [about | {"uuid": f"u{at}", "timestamp": iso(at), "message": {"content": text}} for at, text in prompts]


def pi(session, prompts):
    entries = [
        {"type": "message", "id": f"u{at}", "timestamp": iso(at), "message": {"role": "user", "content": text}}
        for at, text in prompts
    ]
    return [{"type": "session", "id": session, "cwd": "/garden"}, *entries]


def opencode(session, prompts):
    copies = [
        {"info": {"role": "user", "id": f"{session}{at}", "time": {"created": at * 1000}}, "parts": [{"text": text}]}
        for at, text in prompts
    ]
    return [{"info": {"id": session, "projectID": "global", "directory": "/garden"}, "messages": copies}]


@pytest.fixture(params=[claude_code, pi, opencode])
def transcript(request, tmp_path):
    def write(session, *prompts):
        path = tmp_path / f"{session}.jsonl"
        path.write_text("".join(json.dumps(line) + "\n" for line in request.param(session, prompts)))
        return path

    return write


@pytest.fixture
def parent(transcript):
    return transcript("parent", (START, FIRST))


@pytest.fixture
def fork(transcript):
    return transcript("fork", (START, FIRST), (START + 60, SECOND))


@pytest.fixture
def hooked(pu, clock):
    """The hook captured the first prompt, a moment after the client noted its time."""
    clock(iso(START + 1))
    event = {"hook_event_name": "UserPromptSubmit", "session_id": "parent", "prompt": FIRST + "\n"}
    pu("hook", stdin=json.dumps(event))
    clock(iso(START + 3600))


def texts(archive):
    return sorted(capture.text.strip() for capture in archive.log())


@pytest.mark.parametrize("together", [True, False])
@pytest.mark.parametrize("order", [1, -1])
def test_a_forks_history_comes_once(archive, parent, fork, together, order):
    paths = [parent, fork][::order]
    for _ in range(2):
        for some in [paths] if together else [[path] for path in paths]:
            archive.import_files(some)
        assert texts(archive) == [FIRST, SECOND]


def test_a_dry_run_counts_the_history_once(archive, parent, fork):
    assert archive.import_files([fork, parent], dry_run=True).added == 2


def test_what_the_hook_captured_in_the_parent_is_not_added_from_the_fork_alone(archive, hooked, fork):
    assert archive.import_files(fork).reasons == {"already captured": 1}
    assert texts(archive) == [FIRST, SECOND]


def test_what_was_forgotten_in_the_parent_does_not_return_with_the_fork(archive, hooked, parent, fork):
    archive.forget(archive.log()[0].id, apply=True)
    assert archive.import_files([fork, parent]).reasons == {"forgotten": 2}
    assert texts(archive) == [SECOND]


def test_a_private_import_of_the_fork_hides_the_history_that_is_held(archive, parent, fork):
    archive.import_files(parent)
    archive.import_files(fork, private=True)
    assert [capture.private for capture in archive.log()] == [True, True]


def test_the_fork_brings_back_what_an_undone_import_of_the_parent_took_away(pu, archive, parent, fork):
    pu("import", "--undo", archive.import_files(parent).batch)
    assert archive.import_files(fork).added == 2


def test_the_same_words_said_again_in_another_session_are_kept(archive, hooked, transcript):
    assert archive.import_files(transcript("later", (START + 60, FIRST))).added == 1
