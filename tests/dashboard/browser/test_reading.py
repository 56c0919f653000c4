"""Reading in the browser: the calendar, the journal, a hit in its place, and asking."""

import json
from datetime import datetime, timedelta

import pytest

from .steps import arrive, follow, until

MARKUP = "<img src=x onerror=alert(1)></script>"


@pytest.fixture
def import_rows(archive, tmp_path, unsynced):
    def run(rows, name="chat.jsonl", **options):
        (tmp_path / name).write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
        return archive.import_files([tmp_path / name], **options).batch

    return run


def chat(session, start, turns):
    """Ann and Bob take turns, a minute apart. Each text is the session and the turn's number."""
    first = datetime.fromisoformat(start + "T12:00+00:00")
    return [
        {
            "text": f"{session} {turn}",
            "session": session,
            "speaker": "Bob" if turn % 2 else "Ann",
            "at": (first + timedelta(minutes=turn)).isoformat(),
        }
        for turn in range(turns)
    ]


def texts(page):
    return page.locator(".entry .words, .entry .verbatim").all_text_contents()


def read_on(page, direction):
    before = len(texts(page))
    page.click(f"[data-more={direction}]")
    page.wait_for_function("before => document.querySelectorAll('.entry').length > before", arg=before)


def test_one_click_reaches_may_2023_though_a_note_is_dated_1970(page, archive, import_rows, serve):
    import_rows(chat("late", "2023-05-25", 2) + chat("early", "2023-05-08", 2) + chat("june", "2023-06-09", 60))
    archive.capture("stray", at="1970-01-05")
    page.goto(serve(archive).url)
    arrive(page, "Overview")
    assert page.locator(".year > a").all_inner_texts() == ["1970", "2023"]
    follow(page, "[aria-label='May 2023: 4 captures']", "Journal")
    assert texts(page)[:5] == ["early 0", "early 1", "late 0", "late 1", "june 0"]
    assert page.locator(".days a").all_inner_texts() == ["8", "25"]
    page.click("[data-period='2023-05-25']")
    until(page, "[data-period='2023-05-25'][aria-current]")
    assert texts(page)[0] == "late 0"
    assert page.locator("h2.day").first.inner_text().replace(",", "") == "Thursday 25 May 2023"
    page.mouse.wheel(0, 1500)
    until(page, "[data-period='2023-06-09'][aria-current]")


def test_a_month_with_nothing_says_so_and_undated_notes_are_on_no_day(page, archive, import_rows, serve):
    import_rows([*chat("june", "2023-06-09", 1), {"text": "some time"}])
    page.goto(serve(archive).url + "#/journal?since=2023-05")
    arrive(page, "Journal")
    assert page.inner_text(".notice") == "Nothing in May 2023. This is what came next."
    assert texts(page) == ["june 0"]
    page.click("text=1 undated")
    until(page, "h2.day:text('Undated')")
    assert texts(page) == ["some time"]


def test_a_hit_opens_in_its_conversation_which_reads_on_both_ways(page, archive, import_rows, serve):
    turns = chat("walk", "2023-05-08", 100)
    turns[50]["text"] = "🐦 We saw a kingfisher"
    import_rows(turns + chat("meanwhile", "2023-05-08", 100))
    everything = [turn["text"] for turn in turns]
    page.goto(serve(archive).url + "#/ask?q=kingfisher")
    follow(page, ".hit", "Source")
    assert texts(page) == everything[45:56]
    assert page.locator(".opened mark").all_inner_texts() == ["kingfisher"]
    assert page.locator(".entry .meta strong").all_inner_texts()[4:7] == ["Bob", "Ann", "Bob"]
    for direction in ("earlier", "earlier", "later", "later"):
        read_on(page, direction)
    assert texts(page) == everything
    assert page.locator("[data-more]").count() == 0


def test_a_typed_note_opens_among_the_notes_of_its_day(page, archive, serve, unsynced):
    for text, hour in (("supper", 19), ("breakfast", 8), ("lunch with Kofi", 13)):
        archive.capture(text, at=f"2024-03-05T{hour:02}:00Z")
    page.goto(serve(archive).url + "#/ask?q=Kofi")
    follow(page, ".hit", "Source")
    assert texts(page) == ["breakfast", "lunch with Kofi", "supper"]
    assert page.inner_text(".opened .verbatim") == "lunch with Kofi"


def test_back_returns_to_an_entry_that_was_reached_with_later(page, archive, import_rows, serve):
    import_rows(chat("walk", "2023-05-08", 100))
    page.goto(serve(archive).url + "#/journal?since=2023")
    arrive(page, "Journal")
    read_on(page, "later")
    follow(page, ".entry:has-text('walk 70') .meta a", "Source")
    page.go_back()
    arrive(page, "Journal")
    assert 0 <= page.locator(".entry:has-text('walk 70')").bounding_box()["y"] < 900


def test_the_journal_and_its_calendar_are_narrowed_by_speaker_and_source(page, archive, import_rows, serve):
    import_rows(chat("walk", "2023-05-08", 3))
    work = import_rows(chat("work", "2023-06-01", 3), "work.jsonl")
    archive.capture("typed", at="2023-07-01")
    page.goto(serve(archive).url + "#/journal")

    def choose(name, value):
        page.select_option(f"#{name}", value)
        until(page, f"#{name}:focus option[value='{value}'][selected]")
        return texts(page), page.locator(".months a").all_inner_texts()

    assert choose("speaker", "Bob") == (["walk 1", "work 1"], ["May", "Jun"])
    assert choose("source", work) == (["work 1"], ["Jun"])
    assert choose("speaker", "") == (["work 0", "work 1", "work 2"], ["Jun"])
    assert choose("source", "direct") == (["typed"], ["Jul"])


def test_a_hit_far_into_a_long_note_is_on_the_screen_with_the_whole_note(page, archive, address_of):
    note = "🌧 It rained all day.\n" * 1500 + "The spare key is under the heron.\n" + "Then it cleared.\n" * 300
    archive.capture(note)
    page.goto(address_of(archive) + "#/ask?q=heron")
    follow(page, ".hit", "Source")
    assert page.text_content(".verbatim") == note
    assert page.locator(".verbatim mark").all_inner_texts() == ["heron"]
    assert 0 < page.locator(".verbatim mark").bounding_box()["y"] < 900


def test_a_huge_note_is_read_a_stretch_at_a_time_to_both_ends(page, archive, serve):
    filler = ("rain " * 199 + "rain\n") * 110
    note = f"First. {filler}The heron. {filler}Last."
    archive.capture(note)
    page.goto(serve(archive).url + "#/ask?q=heron")
    follow(page, ".hit", "Source")
    assert len(page.text_content(".verbatim")) == 200_000
    page.click("[data-more=earlier-text]")
    page.click("[data-more=more-text]")
    assert page.text_content(".verbatim") == note


def test_more_reaches_every_hit(page, archive, import_rows, serve):
    import_rows([{"text": f"Swam {laps} laps", "at": f"2024-01-{laps:02}"} for laps in range(1, 26)])
    page.goto(serve(archive).url + "#/ask?q=laps")
    for shown in (10, 20):
        until(page, f".total:text('Notes shown: {shown} of 25.')")
        page.click("[data-more=hits]")
    until(page, ".total:text('Notes shown: 25 of 25.')")
    assert len(set(page.locator(".answer .words").all_inner_texts())) == 25
    assert page.locator("[data-more]").count() == 0


def test_asking_again_gives_the_new_answer_first_and_marks_the_earlier(page, archive, serve):
    archive.capture("I live in Leeds", at="2021-01-01")
    page.goto(serve(archive).url)
    page.fill("#top input[type=search]", "where do I live now")
    page.press("#top input[type=search]", "Enter")
    until(page, ".hit.best:has-text('Leeds')")
    archive.capture("I live in Bristol", at="2024-01-01")
    page.press("#top input[type=search]", "Enter")
    until(page, ".hit.best:has-text('Bristol')")
    assert page.locator(".hit:has-text('Leeds') .tag").all_inner_texts() == ["earlier"]


def test_an_association_and_its_path_have_dates_and_speakers_for_ids(page, archive, serve):
    archive.capture("I bought a kayak from Kofi.", at="2024-03-01")
    archive.capture("Dinner with Kofi, who is moving to Accra.", at="2024-06-09", speaker="Ann", private=True)
    assert archive.ask("kayak").associations[0].path[0].startswith("capture ")
    page.goto(serve(archive).url + "#/ask?q=kayak")
    arrive(page, "kayak")
    shown = page.locator(".meta:has(.path)").locator("> :not(.path), .chip").all_inner_texts()
    assert shown == ["2024-06-09 · Ann", "private", "2024-03-01 · me", "Kofi"]


def test_private_captures_and_attachments_are_marked_in_every_list(page, archive, serve, tmp_path):
    (tmp_path / "scan.pdf").write_bytes(b"%PDF-1.4\0")
    archive.capture("The scan was clear", private=True, at="2024-01-01")
    archive.capture("Filed it", attach=[tmp_path / "scan.pdf"], at="2024-01-02")
    url = serve(archive).url
    for view, title in {"journal": "Journal", "captures": "Captures", "ask?q=scan": "scan"}.items():
        page.goto(f"{url}#/{view}")
        arrive(page, title)
        for text, marks in (("was clear", ["private"]), ("scan.pdf", ["attachment"])):
            assert page.locator(".entry, .hit").filter(has_text=text).locator(".tag").all_inner_texts() == marks


def test_a_notes_title_and_tags_are_found_and_shown_apart_from_its_words(page, archive, address_of, tmp_path):
    (tmp_path / "trip.md").write_text(
        f"---\ntitle: Skye {MARKUP}\ntags: [holiday]\ndate: 2024-05-01\n---\nIt rained.\n"
    )
    archive.import_files(tmp_path / "trip.md")
    page.goto(address_of(archive) + "#/ask?q=Skye")
    heading = [f"Skye {MARKUP}", "trip.md", "#holiday"]
    arrive(page, "Skye")
    assert page.locator(".hit .note-heading > *").all_text_contents() == heading
    assert page.inner_text(".hit .meta") == "2024-05-01 · me"
    follow(page, ".hit", "Source")
    assert page.locator(".opened .note-heading > *").all_text_contents() == heading
    assert page.inner_text(".verbatim").strip() == "It rained."


def test_the_overview_and_status_count_alike_after_an_import_is_undone(page, archive, import_rows, serve, pu):
    archive.capture("typed")
    archive.undo_import(import_rows(chat("walk", "2023-05-08", 5)))
    page.goto(serve(archive).url)
    assert page.inner_text(".figure:has-text('Captures') strong") == "1"
    status = pu("status", "--json").json
    assert (status["captures"], status["withdrawn"]) == (1, 5)


def test_reverted_events_take_no_room_on_the_timeline(page, archive, serve, unsynced):
    archive.assert_("me", "Moved to Leeds", on="2001")
    for number in range(45):
        archive.revert(archive.assert_("me", f"Mistake {number}", on="2020").id)
    page.goto(serve(archive).url + "#/timeline")
    arrive(page, "Timeline")
    assert page.locator(".event .value").all_inner_texts() == ["Moved to Leeds"]
    assert page.locator(".pager").count() == 0


@pytest.mark.parametrize("locale", ["en-GB", "zh-CN"])
def test_the_menu_and_the_reading_views_fit_320_pixels(new_tab, story, serve, locale):
    page, url = new_tab(viewport={"width": 320, "height": 600}, locale=locale), serve(story).url
    for view, part in {"": ".year", "journal": ".journal", f"source?id={story.log(1)[0].id}": ".opened"}.items():
        page.goto(f"{url}#/{view}")
        until(page, part)
        assert page.evaluate("document.documentElement.scrollWidth") <= 320
    edges = page.locator(".menu a").evaluate_all("links => links.map(link => link.getBoundingClientRect().right)")
    assert len(edges) >= 6 and max(edges) <= 320


def test_markup_stays_text_in_the_journal_and_its_filters(page, archive, import_rows, serve):
    said = {"session": MARKUP, "speaker": f"speaker{MARKUP}", "at": "2023-05-08"}
    import_rows([said | {"text": f"one{MARKUP}"}, said | {"text": f"two{MARKUP}"}], "&lt;b&gt;.jsonl")
    page.goto(serve(archive).url + "#/journal")
    follow(page, "text=Read this conversation", "Conversation")
    assert texts(page) == [f"one{MARKUP}", f"two{MARKUP}"]
    assert page.locator("#speaker option").all_text_contents()[-1] == f"speaker{MARKUP}"
    assert page.locator("#source option").all_text_contents()[-1].startswith("&lt;b&gt;.jsonl")
    assert page.locator("main img, main script").count() == 0
