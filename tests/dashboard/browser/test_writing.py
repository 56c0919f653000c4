"""Writing notes in the page, and turning what they state into facts."""

import pytest

from tests.dashboard.browser.steps import arrive, until

MARKUP = """<img src=x onerror=alert(1)></textarea><script>alert(2)</script>{0}"""


@pytest.fixture
def url(archive, serve, unsynced):
    archive.capture("I live in Leeds.", at="2024-01-01")
    return serve(archive).url


def fields(archive):
    return {name: claim.value for one in archive.replay("me").entities for name, claim in one.fields.items()}


def test_a_note_is_kept_word_for_word_and_what_it_states_is_offered(archive, page, url):
    words = f"  I work at Acme.\n\n我很好 🙂 {MARKUP} "
    page.goto(url)
    page.click("button:text('Save note')")
    assert page.inner_text(".report") == "There are no words to keep. Type some first."
    page.fill("textarea", words)
    page.click("#theme")
    until(page, "#theme:focus")
    page.check(".capture [type=checkbox]")
    page.press("textarea", "Control+Enter")
    page.click(".suggestion:has-text('Acme') button:text('Accept')")
    until(page, "[data-state=accepted]")
    assert [(one.text, one.private) for one in archive.log(0)[1:]] == [(words, True)]
    assert (page.input_value("textarea"), fields(archive)) == ("", {"employer": "Acme"})


def test_a_note_whose_answer_was_lost_is_kept_once(archive, new_tab, url):
    page = new_tab(refusals=True)
    page.goto(url)
    page.route("**/api/capture?*", lambda route: (route.fetch(), route.abort()), times=1)
    page.fill("textarea", "Only once")
    page.click("button:text('Save note')")
    until(page, ".report.refused")
    page.click("button:text('Save note')")
    until(page, ".report.settled")
    assert [one.text for one in archive.log(0)] == ["I live in Leeds.", "Only once"]


def test_a_long_note_is_edited_whole_and_made_private_only_when_that_is_confirmed(archive, page, url):
    words = MARKUP + "雨 and more\n" * 3000
    id = archive.capture(words).id
    page.goto(f"{url}#/source?id={id}")
    page.click("button:text-is('Edit')")
    page.press("textarea", "Control+End")
    page.keyboard.type("The end")
    page.press("textarea", "Control+Enter")
    until(page, ".report.settled")
    assert archive.latest_version(id).text == words + "The end"
    until(page, ".chain")
    assert MARKUP in page.text_content(".chain") and page.locator("main img, main script").count() == 0
    page.click("button:text('Make private')")
    assert "cannot be undone" in page.inner_text(".report") and not archive.latest_version(id).private
    page.click("button:text('Make private')")
    until(page, ".report:has-text('now private')")
    assert [one.text for one in archive.for_agent().log(0)] == ["I live in Leeds."]


def test_suggestions_are_decided_by_single_keys_and_the_card_fills(archive, page, url):
    archive.capture("I work at Acme.", at="2024-02-01")
    archive.capture("I'm allergic to peanuts.", at="2024-03-01")
    page.goto(url + "#/entity?id=me")
    page.click("text=See what your notes suggest")
    arrive(page, "Suggestions")

    def key(name, then_focused):
        page.keyboard.press(name)
        until(page, f".suggestion[data-state=open]:focus .value:text-is('{then_focused}')")

    key("a", "peanuts")  # The first key only takes the focus there.
    assert fields(archive) == {}
    key("d", "Acme")
    key("u", "peanuts")
    key("a", "Acme")
    page.keyboard.press("e")
    page.keyboard.type(MARKUP)
    key("Enter", "Leeds")
    page.keyboard.press("d")
    until(page, "[data-state=dismissed]")
    until(page, ".filling dd:has-text('alert')")
    assert page.locator(".filling dd").all_inner_texts() == ["peanuts", MARKUP]
    assert fields(archive) == {"allergy": "peanuts", "employer": MARKUP}
    assert archive.suggest(kind="field").suggestions == []
    page.click(".suggestion:has-text('peanuts') button:text('Undo')")
    until(page, ".filling:not(:has-text('peanuts'))")
    assert fields(archive) == {"employer": MARKUP}


def test_a_dashboard_without_what_is_private_offers_no_writing(archive, page, serve, url):
    page.goto(serve(archive, public=True).url)
    arrive(page, "Overview")
    assert page.locator("textarea, a[href='#/suggestions']").count() == 0
