"""The routes that write notes, settle suggestions and take actions: their guards, and their bad input."""

import json

import pytest

from pu.dashboard.actions import ACTIONS
from tests.dashboard.test_server import JSON, request, view

NEW_ROUTES = ["act", "capture", "edit", "private", "accept", "dismiss"]


@pytest.fixture
def bodies(archive, unsynced):
    """For each route, a body with which it writes."""
    note = archive.capture("I live in Leeds.").id
    suggestion = {"id": archive.suggest(kind="field").suggestions[0].id}
    return {
        "act": {"action": "revert", "id": archive.set("Ann", "city", "York").id},
        "capture": {"text": "More words"},
        "edit": {"id": note, "text": "I live in Bath."},
        "private": {"id": note},
        "accept": suggestion,
        "dismiss": suggestion,
    }


def send(server, route, body, headers=JSON, **query):
    return request(server, f"/api/{route}", method="POST", body=json.dumps(body), headers=headers, **query)


@pytest.mark.parametrize("route", NEW_ROUTES)
def test_a_write_needs_the_token_the_host_the_origin_and_a_short_json_body(archive, serve, bodies, route):
    server, head, body = serve(archive), archive.head(), bodies[route]
    assert [send(server, route, body, token=token).status for token in (None, "wrong")] == [403, 403]
    for header in ({"Host": "other.example"}, {"Origin": "http://other.example"}, {"Origin": "null"}):
        assert send(server, route, body, JSON | header).status == 403
    assert send(server, route, body, {"Content-Type": "text/plain"}).status == 400
    assert request(server, f"/api/{route}", **body).status == 404
    # The length is enough: the server does not wait for a body that it would refuse.
    too_long = JSON | {"Content-Length": str(ACTIONS[route].max_body_bytes + 1)}
    assert request(server, f"/api/{route}", method="POST", headers=too_long).status == 400
    for name in body:
        for wrong in (None, [], {"a": 1}, 1.5):
            assert send(server, route, body | {name: wrong}).status == 400
    assert archive.head() == head
    assert send(server, route, body).status == 200
    assert archive.head() != head


@pytest.mark.parametrize(("text", "code"), [("", "empty"), ("\ud800", "bad-text")])
def test_words_that_cannot_be_kept_are_refused(archive, serve, bodies, text, code):
    server = serve(archive)
    for route in ("capture", "edit"):
        assert send(server, route, bodies[route] | {"text": text}).json["error"]["code"] == code


def test_without_what_is_private_nothing_is_written_as_the_owner_or_read_back(archive, serve, bodies):
    secret = archive.capture("I work at Zebrafish.", private=True).id
    server, head = serve(archive, public=True), archive.head()
    assert {send(server, route, bodies[route]).json["error"]["code"] for route in NEW_ROUTES[1:]} == {"owner-only"}
    assert request(server, "/api/versions", id=secret).status == 404
    assert "Zebrafish" not in str(view(server, "suggestions"))
    assert archive.head() == head


def test_a_large_archive_gives_its_suggestions_a_stretch_at_a_time(archive, tmp_path, unsynced):
    texts = ["I live in Leeds.", *["Nothing much."] * 549, "I work at Acme."]
    lines = (json.dumps({"text": text, "id": n}) for n, text in enumerate(texts))
    (tmp_path / "notes.jsonl").write_text("\n".join(lines))
    archive.import_files(tmp_path / "notes.jsonl")
    pages = [archive.suggestion_page(page) for page in range(12)]
    found = [(n, one.value) for n, page in enumerate(pages) for one in page.suggestions if one.kind == "field"]
    assert found == [(0, "Acme"), (11, "Leeds")]
    assert [page.complete for page in pages] == [False] * 11 + [True]
