"""The exported page: that it is whole, reads as the served one does, searches, and says what it leaves out."""

import json
import random
from datetime import datetime, timedelta, timezone
from difflib import unified_diff
from pathlib import Path
from urllib.parse import quote

import pytest

from pu.dashboard import export
from tests.dashboard.browser.steps import arrive, follow, until

pytestmark = pytest.mark.usefixtures("unsynced")

# Draws each view in turn, and gives its text. With `follow`, links that are met are drawn too: all of them, or
# as many of a view as it gives.
VISIT = """async ({ addresses, follow }) => {
    const [waiting, seen] = [new Set(addresses), {}];
    for (const address of waiting) {
        history.replaceState(null, "", address);
        await render();
        await new Promise((resume) => setTimeout(resume));
        const controls = main.querySelectorAll("textarea, [data-action], form:not([role=search]), button:not(.more)");
        seen[address] = { text: main.innerText, controls: [...controls].map((node) => node.outerHTML) };
        for (const link of follow ? document.querySelectorAll("a[href^='#']") : []) {
            const hash = link.getAttribute("href");
            const view = hash.split("?")[0];
            const alike = [...waiting].filter((other) => other.startsWith(view + "?"));
            if (alike.length < (follow[view] ?? Infinity)) waiting.add(hash);
        }
    }
    return seen;
}"""


@pytest.fixture
def open_export(page, tmp_path):
    def open_page(archive, view="", **options):
        page.goto("about:blank")
        written = export.export(archive, str(tmp_path / "page.html"), **options)
        page.goto(f"{Path(written.path).as_uri()}#/{view}")
        until(page, "h1")
        return written

    return open_page


@pytest.fixture
def long_history(archive, tmp_path):
    """469 captures: a chat of several speakers over 15 months, notes with no date, and a note with a PDF."""
    start = datetime(2023, 1, 1, 12, tzinfo=timezone.utc)
    rows = [
        {"text": f"Turn {n} 🙂 of the chat.", "at": (start + timedelta(days=n // 3 * 3)).isoformat()}
        | {"speaker": ("Ann", "Bob", "me")[n % 3], "session": f"chat {n // 60}"}
        for n in range(464)
    ]
    rows[0]["text"] = "The oldest word is marmalade."
    rows += [{"text": f"Undated {n}."} for n in range(3)]
    (tmp_path / "chat.jsonl").write_text("\n".join(map(json.dumps, rows)))
    archive.import_files(tmp_path / "chat.jsonl")
    (tmp_path / "lease.pdf").write_bytes(b"%PDF-1.4" + random.Random(0).randbytes(3 << 20))
    archive.capture("Signed the lease.", attach=[tmp_path / "lease.pdf"], at="2023-06-02")
    return archive


def best_hits(page, question):
    page.goto(f"{page.url.partition('#')[0]}#/ask?q={quote(question)}")
    arrive(page, question)
    return page.locator(".hit .words").all_inner_texts()


def test_the_oldest_of_469_captures_is_found_and_a_pdf_is_saved(page, long_history, open_export, tmp_path):
    assert open_export(long_history).complete
    assert page.locator(".left-out").count() == 0
    assert page.evaluate("heldCaptures().length") == 469
    assert best_hits(page, "marmalade") == ["The oldest word is marmalade."]
    best_hits(page, "when did I sign the lease")
    follow(page, ".hit", "Source")
    with page.expect_download() as download:
        page.click("text=Save the file")
    assert download.value.suggested_filename == "lease.pdf"
    assert download.value.path().read_bytes() == (tmp_path / "lease.pdf").read_bytes()


def test_the_views_of_captures_read_the_same_as_when_served(page, new_tab, long_history, open_export, serve):
    archive = long_history
    turn, undated = archive.log(grep="Turn 200 ")[0], archive.log(grep="Undated 1")[0]
    first = archive.set("Bob", "topic", "chat", sources=[(turn.id, "of the chat")]).id
    archive.assert_("Bob", "took a turn", sources=[(turn.id, "🙂 of")])
    corrected = archive.capture("I live in Leds.", at="2023-03-05T10:00Z")
    correction = archive.capture("I live in Leeds.", corrects=corrected.id)
    archive.capture("Some time that month.", at="2023-02")
    archive.capture("A plan.", at="2099-01-01")
    journals = ["", "since=2023", "since=2023-02", "since=2023-03-05", "since=2030", "since=2100", "undated=1"]
    journals += ["speaker=ann&since=2023-09", "speaker=me", f"source={turn.batch}", "source=direct&since=2023-03"]
    journals += [f"{place}={turn.id}" for place in ("before", "after", "around", "session=chat+3&around")]
    sources = [turn.id, f"{turn.id}&claim={first}", undated.id, corrected.id, correction.id]
    addresses = [f"#/journal?{query}" for query in journals] + [f"#/source?id={query}" for query in sources]
    addresses += ["#/captures", "#/captures?page=11", "#/entities?q=bo", "#/entities?q=me"]
    addresses += ["#/entity?id=Bob", "#/entity?id=me"]
    # Marks are part of what is compared, and what only the server can offer is not.
    prepare = """() => {
        const sheet = new CSSStyleSheet();
        sheet.replaceSync(`mark { text-transform: uppercase }
            button:not(.more), .capture, .attachment, .versions, .actions, .source-actions
            { display: none !important }`);
        document.adoptedStyleSheets = [sheet];
    }"""

    open_export(archive)
    served = new_tab()
    served.goto(serve(archive).url + "#/entities")
    arrive(served, "Entities")
    texts = []
    for tab in (page, served):
        tab.evaluate(prepare)
        seen = tab.evaluate(VISIT, {"addresses": addresses})
        texts.append({address: view["text"].splitlines() for address, view in seen.items()})
    assert "Turn 200 🙂 OF THE CHAT." in texts[0][f"#/source?id={turn.id}"]
    for address in addresses:
        difference = "\n".join(unified_diff(texts[0][address], texts[1][address], "exported", "served"))
        assert not difference, f"{address}\n{difference}"


def test_every_link_leads_to_a_view_and_none_can_write(page, story, open_export):
    open_export(story)
    seen = page.evaluate(VISIT, {"addresses": ["#/", "#/ask?q=Mei"], "follow": {"#/journal": 4, "#/source": 8}})
    views = {address.partition("?")[0].removeprefix("#/") for address in seen}
    assert views == {*page.evaluate("[...VIEWS.keys()]")} - {"suggestions"}
    assert [address for address, view in seen.items() if "not in the exported copy" in view["text"]] == []
    assert {address: view["controls"] for address, view in seen.items() if view["controls"]} == {}


def test_the_search_matches_any_word_and_ranks(page, archive, open_export):
    notes = [
        "Tomás is moving to Łódź.",
        "🙂 Bought two batteries for the bike.",
        "The bike is in the shed.",
        "The shed leaks.",
        "妈妈最喜欢吃饺子。",
        "我的孩子喜欢踢球。",
        "ＷｉＦｉ密码贴在冰箱上",
        "Filler. " * 300 + "The boiler was serviced in May. " + "Filler. " * 300,
    ]
    for note in notes:
        archive.capture(note)
    archive.set("Ann", "employer", "Kestrel Labs")
    open_export(archive)
    assert best_hits(page, "has tomas moved to lodz yet?") == notes[:1]
    assert best_hits(page, "when did I buy a battery for my bike") == notes[1:3]
    assert page.locator(".hit mark").all_inner_texts() == ["Bought", "batteries", "bike", "bike"]
    assert best_hits(page, "谁喜欢饺子") == notes[4:6]
    assert best_hits(page, "我的wifi密码是什么") == notes[6:7]
    assert best_hits(page, "zebra") == []
    best_hits(page, "who is Ann's employer")
    assert page.locator(".claim .value").all_inner_texts() == ["Kestrel Labs"]
    follow(page, ".claim .says a", "Ann")
    best_hits(page, "servicing the boiler")
    follow(page, ".hit", "Source")
    assert page.locator(".verbatim mark").all_inner_texts() == ["boiler", "serviced"]


def test_the_page_says_what_it_leaves_out(page, long_history, open_export, monkeypatch):
    monkeypatch.setattr(export, "_MAX_CAPTURES", 410)
    monkeypatch.setattr(export, "_MAX_FILE_BYTES", 1000)
    open_export(long_history, "journal?since=2023-06-02")
    assert page.locator(".left-out li").all_inner_texts() == ["the 59 earliest captures", "the largest attachment"]
    until(page, ".attachment:has-text('lease.pdf'):has-text('is not in this copy'):not(:has([download]))")
    page.click("#language")
    until(page, ".left-out:has-text('最早的 59 条原话')")
