"""Who the dashboard answers, and with what."""

import json
import signal
import subprocess
import time
from http.client import HTTPConnection
from typing import NamedTuple
from urllib.parse import urlencode, urlsplit

import pytest
import running

from pu.recall.browse import PAGE

JSON = {"Content-Type": "application/json"}


class Reply(NamedTuple):
    status: int
    headers: object
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


def request(server, path, *, method="GET", body=None, headers=None, **query):
    given = {name: value for name, value in {"token": server.token, **query}.items() if value is not None}
    connection = HTTPConnection(*server.server_address, timeout=running.PATIENCE)
    try:
        connection.request(method, f"{path}?{urlencode(given)}", body, headers or {})
        response = connection.getresponse()
        return Reply(response.status, response.headers, response.read())
    finally:
        connection.close()


def view(server, name, **query):
    reply = request(server, f"/api/{name}", **query)
    assert reply.status == 200, reply.body
    return reply.json


def post(server, action, id, *, headers=JSON, force=False, **query):
    body = json.dumps({"id": id, "force": force})
    return request(server, f"/api/{action}", method="POST", body=body, headers=headers, **query)


def checked(server):
    deadline = time.monotonic() + running.PATIENCE
    while (found := view(server, "checks")).get("running"):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


@pytest.fixture
def server(story, serve):
    return serve(story)


@pytest.mark.parametrize("token", [None, "", "wrong", "令牌"])
def test_nothing_is_given_or_done_without_the_token(server, story, token):
    for path in ("/", "/app.js", "/style.css", "/api/overview", "/file"):
        reply = request(server, path, token=token, id=story.log(1)[0].id)
        assert (reply.status, reply.json["error"]["code"]) == (403, "forbidden")
        assert server.token.encode() not in reply.body
    assert post(server, "confirm", story.pending()[0].id, token=token).status == 403
    assert len(story.pending()) == 1


def test_each_run_has_its_own_token_and_listens_on_loopback_alone(server, story, serve):
    assert request(server, "/", token=serve(story).token).status == 403
    assert server.socket.getsockname()[0] == "127.0.0.1"


def test_a_foreign_host_or_origin_is_refused_even_with_the_token(server, story):
    port = server.server_address[1]
    hosts = ["other.example", f"other.example:{port}", f"127.0.0.1.other.example:{port}", "127.0.0.1", ""]
    origins = ["null", "http://other.example", f"http://127.0.0.1:{port + 1}", f"https://127.0.0.1:{port}"]
    for header in [*({"Host": host} for host in hosts), *({"Origin": origin} for origin in origins)]:
        assert request(server, "/api/overview", headers=header).status == 403
        assert post(server, "confirm", story.pending()[0].id, headers=JSON | header).status == 403
    assert len(story.pending()) == 1
    own = {"Host": f"localhost:{port}", "Origin": f"http://localhost:{port}"}
    assert request(server, "/api/overview", headers=own).status == 200


def test_an_action_must_be_posted_as_a_json_object(server, story):
    id = story.pending()[0].id
    assert request(server, "/api/confirm", id=id).status == 404
    for kind in ("text/plain", "application/x-www-form-urlencoded"):
        assert post(server, "confirm", id, headers={"Content-Type": kind}).status == 400
    for body in ("", "{", "[]", "{}", "7", "[" * 4000, b"\xff"):
        assert request(server, "/api/confirm", method="POST", body=body, headers=JSON).status == 400
    assert len(story.pending()) == 1


def test_every_response_carries_the_policy(server, story):
    replies = [
        *(request(server, path) for path in ("/", "/app.js", "/style.css", "/api/overview", "/nowhere")),
        request(server, "/", token=None),
        request(server, "/", method="PUT"),
        request(server, "/file", id=story.log(1)[0].id),
        post(server, "confirm", story.pending()[0].id),
    ]
    assert [reply.status for reply in replies] == [200, 200, 200, 200, 404, 403, 501, 200, 200]
    for reply in replies:
        (policy,) = reply.headers.get_all("Content-Security-Policy")
        assert policy.startswith("default-src 'none';") and "unsafe" not in policy
        assert (reply.headers["X-Content-Type-Options"], reply.headers["Cache-Control"]) == ("nosniff", "no-store")


@pytest.mark.parametrize("name", ["page.html", "drawing.svg", "not really.png", "名字; x=1.xhtml"])
def test_an_attachment_that_is_no_picture_is_only_ever_saved(archive, serve, tmp_path, name):
    markup = b"<svg xmlns='http://www.w3.org/2000/svg'><script>alert(1)</script></svg>"
    (tmp_path / name).write_bytes(markup)
    id = archive.capture(attach=[tmp_path / name]).id
    reply = request(serve(archive), "/file", id=id)
    assert (reply.body, reply.headers["Content-Type"]) == (markup, "application/octet-stream")
    assert (reply.headers.get_content_disposition(), reply.headers.get_filename()) == ("attachment", name)
    assert reply.headers["Content-Security-Policy"] == "default-src 'none'; sandbox"


def test_a_picture_is_served_as_what_its_bytes_say(server, story):
    (picture,) = (capture for capture in story.log(0) if capture.media)
    reply = request(server, "/file", id=picture.id)
    assert (reply.headers["Content-Type"], reply.body) == ("image/png", story.raw(picture.id))


def test_a_bad_request_gets_a_code_and_a_next_step(server):
    for path, query, expected in [
        ("/api/entity", {"id": "Nobody"}, (404, "no-entity")),
        ("/api/source", {"id": "ffffffffffff"}, (404, "not-found")),
        ("/file", {}, (404, "not-found")),
        ("/api/act", {}, (404, "not-found")),
        ("/api/captures", {"page": "-1"}, (400, "usage")),
        ("/api/captures", {"page": "9" * 30}, (400, "usage")),
        ("/api/card", {"a": "Mei", "b": "林梅"}, (409, "same-entity")),
    ]:
        reply = request(server, path, **query)
        assert (reply.status, reply.json["error"]["code"]) == expected


@pytest.mark.parametrize("odd", ["", "\0", "'%_", "9999-99", "0001", "9999999"])
def test_no_query_goes_unanswered(server, odd):
    asked = {"entities": "q", "ask": "q", "stops": "id", "source": "id", "card": "a", "timeline": "layer"}
    replies = [request(server, f"/api/{name}", **{key: odd}) for name, key in asked.items()]
    replies += [request(server, "/api/entity", id="Mei", **{key: odd}) for key in ("at", "page", "clock")]
    assert {reply.status for reply in replies} <= {200, 400, 404, 409}


def test_a_fault_in_one_view_is_told_to_the_page(server, story, monkeypatch):
    monkeypatch.setattr(story, "latest", lambda page: 1 / 0)
    reply = request(server, "/api/captures")
    assert (reply.status, reply.json["error"]["code"]) == (500, "internal")


def test_a_stale_proposal_is_refused_until_it_is_forced(server, story):
    id = story.pending()[0].id
    story.set("小王", "city", "苏州", yes=True, since="2021")
    assert post(server, "confirm", id).json["error"]["code"] == "stale"
    assert post(server, "confirm", id, force=True).json["claim"]["decisions"][-1]["by"] == "dashboard"


def test_every_list_is_paged_with_nothing_lost_or_repeated(archive, serve, unsynced):
    numbers = range(PAGE + 21)
    for n in numbers:
        archive.assert_("me", f"event {n}", about=["Mei"], on=str(1950 + n))
        archive.set("Mei", f"field {n}", f"value {n}", confidence=0.5)
        archive.link("Mei", f"friend {n}")
        archive.add_followup(f"call {n}", f"{2100 + n}-01-01")
        archive.capture(f"open {n}", session="chat")
    server = serve(archive)

    def listed(name, pick, key, **query):
        pages = [pick(view(server, name, page=page, **query)) for page in (0, 1)]
        assert [page["more"] for page in pages] == [True, False]
        return sorted(int(item[key].split()[-1]) for page in pages for item in page["items"])

    def of_dossier(items):
        return lambda data: {"more": data["dossier"]["more"], "items": items(data["dossier"])}

    for found in (
        listed("timeline", lambda data: data["dated"], "text"),
        listed("waiting", lambda data: data["proposals"], "value"),
        listed("waiting", lambda data: data["followups"], "text"),
        listed("waiting", lambda data: data["open"], "text"),
        listed("entities", lambda data: data, "name", q="friend"),
        listed("card", lambda data: data["claims"]["fact"], "value", a="me", b="Mei"),
        listed("entity", of_dossier(lambda card: card["statements"]["fact"]), "value", id="me"),
        listed("entity", of_dossier(lambda card: card["fields"]), "name", id="Mei"),
        listed(
            "entity", of_dossier(lambda card: [n for n in card["neighbours"] if n["name"] != "me"]), "name", id="Mei"
        ),
    ):
        assert found == list(numbers)
    captures = [hit["id"] for page in range(7) for hit in view(server, "captures", page=page)["items"]]
    assert captures == [capture.id for capture in reversed(archive.log(0))]
    assert view(server, "overview")["backlog"] == {"proposals": 61, "flags": 0, "open": 61, "due": 0, "first_due": []}


def test_a_quote_deep_in_a_long_source_is_shown_in_its_place(archive, serve):
    source = archive.capture("雨" * 50_000 + "I moved to Oslo" + "雪" * 50_000).id
    claim = archive.set("me", "city", "Oslo", sources=[(source, "I moved to Oslo")]).id
    found = view(serve(archive), "source", id=source, claim=claim)
    parts = [(part["text"][-15:], part["marked"]) for part in found["parts"]]
    assert (parts, found["cut"]) == ([("雨" * 15, False), ("I moved to Oslo", True), ("雪" * 15, False)], True)


def test_the_checks_run_again_after_a_write(server, story, home):
    assert checked(server)["validation"]["status"] == "clean"
    blob = story.capture("These words will be lost.").blob
    (home / "sources" / blob[:2] / blob).chmod(0o600)
    (home / "sources" / blob[:2] / blob).unlink()
    validation = checked(server)["validation"]
    assert validation["status"] == "failed"
    assert [one["code"] for one in validation["findings"]["items"]] == [one.code for one in story.validate().findings]


def test_what_is_private_can_be_left_out(story, serve):
    secret = story.capture("The safe's code is zebrafish.", private=True).id
    story.set("me", "code", "pelican", sources=[(secret, "zebrafish")], private=True)
    for public in (False, True):
        server = serve(story, public=public)
        assert ("zebrafish" in str(view(server, "captures"))) != public
        assert ("pelican" in str(view(server, "entity", id="me"))) != public
        assert ("pelican" in str(checked(server))) != public
        assert request(server, "/file", id=secret).status == (404 if public else 200)


@running.posix_only
def test_the_command_prints_its_address_and_stops_at_ctrl_c(story):
    def heed_ctrl_c():  # A test run in the background ignores it, and so would its child.
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "preexec_fn": heed_ctrl_c}
    with subprocess.Popen(running.command("dashboard", "--json"), **pipes) as process:
        url = urlsplit(json.loads(process.stdout.readline())["url"])
        connection = HTTPConnection(url.netloc)
        connection.request("GET", f"/?{url.query}")
        status = connection.getresponse().status
        connection.close()
        process.send_signal(signal.SIGINT)
        assert (status, process.wait(running.PATIENCE)) == (200, 0)
        assert b"Traceback" not in process.stderr.read()


def test_the_command_makes_no_archive(pu, home):
    assert "no-archive" in pu("dashboard", status=1).err
    assert not home.exists()


def test_a_port_in_use_is_one_clear_line(pu, server):
    assert "Choose another with --port" in pu("dashboard", "--port", server.server_address[1], status=1).err


def test_an_error_is_worded_for_the_dashboard(server):
    message = request(server, "/api/source", id="0123456789abcdef").json["error"]["message"]
    assert message.endswith("It may have been forgotten since this page was loaded.")
