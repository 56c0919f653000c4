"""Buttons pressed on a page that is out of date, their histories, and the ways back."""

import pytest

from tests.dashboard.browser.steps import held, until

REPEATED = "That had been done already, so nothing was changed."
CHANGED = "This has changed since the page was loaded, so nothing was done."


@pytest.fixture
def two_tabs(archive, serve, new_tab, unsynced):
    """`two_tabs(view)` is two tabs that have both loaded it."""

    def open_both(view, **options):
        url, tabs = f"{serve(archive).url}#/{view}", [new_tab(refusals=True, **options) for _ in range(2)]
        for tab in tabs:
            tab.goto(url)
        for tab in tabs:
            until(tab, "main h1")
        return tabs

    return open_both


def press(tab, label, within="main"):
    """Press a button, and give the report of what came of it."""
    tab.evaluate("document.querySelectorAll('.report').forEach(report => report.classList.add('old'))")
    tab.locator(within).get_by_role("button", name=label, exact=True).first.click()
    return tab.locator(".report:not(.old)").first.inner_text()


def city(archive):
    return archive.replay("Ann").entities[0].fields["city"].value


def test_a_fact_that_is_reverted_in_two_tabs_stays_reverted(archive, two_tabs):
    archive.set("Ann", "city", "Leeds", since="2020")
    archive.set("Ann", "city", "York", since="2022", yes=True)
    first, second = two_tabs("entity?id=Ann")
    assert "city is now Leeds." in press(first, "Revert")
    head = archive.head()
    assert REPEATED in press(second, "Revert")
    assert (archive.head(), city(archive), held(second, "city")) == (head, "Leeds", ("Leeds",))
    assert second.locator(".aside .tag").all_inner_texts() == ["reverted"]
    assert "city is now York." in press(first, "Undo")
    assert REPEATED in press(second, "Bring back")
    assert city(archive) == "York"


def test_reverting_a_value_that_was_corrected_meanwhile_shows_that(archive, two_tabs):
    wrong = archive.set("Ann", "city", "Leds").id
    tab, _ = two_tabs("entity?id=Ann")
    archive.set("Ann", "city", "Leeds", corrects=wrong, yes=True)
    assert CHANGED in press(tab, "Revert")
    assert (tab.inner_text(".report .tag"), city(archive)) == ("corrected", "Leeds")


def test_done_in_two_tabs_skips_no_month_and_can_be_undone(archive, two_tabs):
    archive.add_followup("Pay the rent", "2100-01-31", every="month")
    first, second = two_tabs("waiting")
    assert "due 2100-02-28" in press(first, "Done")
    assert REPEATED in press(second, "Done")
    assert archive.followups()[0].due.day() == "2100-02-28"
    assert "due 2100-03-31" in press(second, "Done")
    assert CHANGED in press(first, "Undo")
    assert "due 2100-03-31" in first.inner_text(".report .followup")
    assert "due 2100-02-28" in press(second, "Undo")
    second.click("summary")
    steps = [text.split(" · ", 1)[1] for text in second.locator(".chain .meta").all_inner_texts()]
    assert steps == ["done; next due 2100-03-31 · undone", "done; next due 2100-02-28"]
    press(second, "Stop repeating")
    assert archive.followups() == []


def test_confirm_anyway_replaces_no_value_that_was_not_seen(archive, two_tabs):
    archive.set("Ann", "city", "Leeds", since="2020")
    archive.set("Ann", "city", "York")
    archive.set("Ann", "city", "Bath", since="2021", yes=True)
    first, second = two_tabs("waiting")
    archive.set("Ann", "city", "Hull", since="2022", yes=True)
    assert CHANGED in press(first, "Confirm anyway")
    assert (first.locator(".report .change .value").all_inner_texts(), city(archive)) == (["Hull", "York"], "Hull")
    assert first.locator(".proposal").count() == 1
    assert "city is now York." in press(first, "Confirm anyway", within=".report")
    assert REPEATED in press(second, "Confirm anyway")
    assert "city is now Hull." in press(first, "Undo")


def test_a_stale_proposal_on_a_card_has_a_reason_in_chinese_and_a_button(archive, two_tabs):
    archive.set("Ann", "city", "Leeds", since="2020")
    archive.set("Ann", "city", "York")
    tab, _ = two_tabs("entity?id=Ann", locale="zh-CN")
    archive.set("Ann", "city", "Bath", since="2021", yes=True)
    assert "页面打开之后这一项变了" in press(tab, "确认")
    assert tab.inner_text(".aside .stale") == "提出之后，它要替换的内容又变过了。"
    assert "城市现在是York。" in press(tab, "仍然确认", within=".aside")


@pytest.mark.parametrize("view", ["entity?id=Ann", "waiting"])
def test_a_resolved_doubt_and_a_closed_follow_up_stay_in_sight_and_can_be_reopened(archive, two_tabs, view):
    archive.set("Ann", "city", "Leeds")
    archive.flag("Ann", "Has she moved?", field="city")
    archive.add_followup("Ring Ann", "2100-01-01", about=["Ann"])
    first, second = two_tabs(view)
    for label in ("Resolve", "Done"):
        assert REPEATED not in press(first, label)
    assert REPEATED in press(second, "Resolve")
    assert (archive.flags(), archive.followups()) == ([], [])
    if view != "waiting":
        second.click(".field summary")
    assert "resolved" in second.locator(".remark, .claim.resolved").locator(".tag").all_inner_texts()
    press(second, "Reopen", within=".followup")
    press(second, "Reopen")
    assert REPEATED in press(first, "Reopen", within=".followup")
    assert (len(archive.flags()), len(archive.followups())) == (1, 1)


def test_an_edit_replaces_no_words_that_were_not_seen_and_can_be_undone(archive, two_tabs):
    id = archive.capture(b"Tea at four\r\nwith Ann").id
    first, second = two_tabs(f"source?id={id}")
    for tab, hour in ((first, "five"), (second, "six")):
        tab.click("button:text-is('Edit')")
        tab.fill("textarea", f"Tea at {hour}\nwith Ann")
    assert "Saved as a new version" in press(first, "Save")
    assert "Tea at five" in press(second, "Save")
    assert second.input_value("textarea") == "Tea at six\nwith Ann"
    assert archive.latest_version(id).text == "Tea at five\r\nwith Ann"
    press(second, "Save mine anyway")
    assert CHANGED in press(first, "Undo")
    assert archive.latest_version(id).text == "Tea at six\r\nwith Ann"
    first.click(".chain summary")
    press(first, "Use these words", within=".chain li:last-child")
    assert [version.text.split()[2] for version in archive.versions(id)] == ["four", "six", "five", "four"]
    assert archive.raw(archive.latest_version(id).id) == b"Tea at four\r\nwith Ann"


def test_nothing_covers_the_next_confirm_on_a_phone(archive, two_tabs):
    for number in range(6):
        archive.set("Ann", f"field {number}", "new", confidence=0.5)
    tab, _ = two_tabs("waiting", viewport={"width": 320, "height": 560})
    press(tab, "Confirm")
    report = tab.locator(".report").bounding_box()
    tops = [button.bounding_box()["y"] for button in tab.locator("[data-action=confirm]").all()]
    assert len(tops) == 5 and min(tops) >= report["y"] + report["height"]
    assert tab.inner_text("#toast") == ""


def test_a_refusal_is_in_the_pages_language_with_a_way_on(archive, two_tabs):
    archive.capture("里斯本的蛋挞很好吃")
    tab, _ = two_tabs("waiting", locale="zh-CN")
    tab.evaluate("location.hash = '#/entity?id=里斯本'")
    assert tab.inner_text("[role=alert] p") == "还没有叫这个名字的人或事物。"
    tab.click("[role=alert] a")
    until(tab, ".hit:has-text('蛋挞')")
    tables = "REFUSALS, OUTCOMES, STEPS, INTERVALS, KINDS, SOURCE_LAYERS, DECISIONS, SUGGESTION_GROUPS, SUGGESTION_KEYS"
    labels = tab.evaluate(f"[{tables}].flatMap(Object.values).flat().map(label => [label, t(label)])")
    assert [english for english, chinese in labels if english == chinese or "--" in english] == []
