"""When the checks run again, and what the server says of backups and damage."""

import json

from pu.dashboard import checks
from tests.dashboard.test_server import checked, request, view


def test_reports_are_kept_while_nothing_changes_and_renewed_when_old(archive, serve, monkeypatch):
    archive.capture("Hello.")
    server = serve(archive)
    first = checked(server)["checked_at"]
    view(server, "ask", q="hello")
    assert view(server, "checks").get("checked_at") == first
    monkeypatch.setattr(checks.time, "time", lambda now=checks.time.time: now() + checks._STALE_AFTER_SECONDS)
    assert view(server, "checks")["running"]


def test_status_counts_the_captures_since_the_last_snapshot(archive, pu, tmp_path, unsynced):
    archive.capture("Before.")
    assert archive.status().captures_since_snapshot == 1
    archive.snapshot()
    assert archive.status().captures_since_snapshot == 0
    (tmp_path / "in.jsonl").write_text(json.dumps({"text": "Withdrawn."}))
    archive.undo_import(archive.import_files(tmp_path / "in.jsonl").batch)
    archive.capture("After.")
    archive.capture("Private.", private=True)
    assert archive.status().captures_since_snapshot == 2
    assert archive.for_agent().status().captures_since_snapshot == 1
    assert "not backed up 2 captures" in " ".join(pu("status").out.split())


def test_only_a_browser_with_an_old_token_is_given_the_stopped_page(archive, serve):
    archive.capture("zebra")
    server, browser = serve(archive), {"Accept": "text/html"}
    reply = request(server, "/", token="old", headers=browser)
    assert (reply.status, reply.headers.get_content_type()) == (403, "text/html")
    assert server.token.encode() not in reply.body and b"zebra" not in reply.body
    (policy,) = reply.headers.get_all("Content-Security-Policy")
    assert policy.startswith("default-src 'none';") and "frame-ancestors 'none'" in policy and "unsafe" not in policy
    assert request(server, "/api/overview", token="old", headers=browser).json["error"]["code"] == "forbidden"


def test_a_public_dashboard_says_nothing_of_a_private_file(archive, serve):
    secret = archive.capture("zebra", private=True)
    assert view(serve(archive), "file", id=secret.id) == {"damaged": False}
    assert request(serve(archive, public=True), "/api/file", id=secret.id).status == 404
    assert archive.for_agent().look_up([secret.id]) == ([], [], [])
