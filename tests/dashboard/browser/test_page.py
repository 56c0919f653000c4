"""The page in real headless Chromium, served and from disk."""

import re
import sys
from pathlib import Path

from pu.dashboard import assets, demo_archive
from pu.dashboard.export import export
from tests.dashboard.browser.steps import arrive, follow, held, until

CAREER = [("Northwind", "product manager"), ("Brightloop", "head of product"), ("Kestrel Labs", "CTO")]


def drag_back(page):
    """The jobs that pass, in the order of time, as the mouse drags the slider from the present to its start."""
    slider = page.locator("#slider")
    box, last = slider.bounding_box(), int(slider.get_attribute("max"))
    places = [(box["x"] + 8 + (box["width"] - 16) * n / last, box["y"] + 8) for n in range(last, -1, -1)]
    page.mouse.move(*places[0])
    page.mouse.down()
    jobs = []
    for place in places:
        page.mouse.move(*place)
        jobs.append(held(page, "employer", "role"))
    page.mouse.up()
    return [job for job in dict.fromkeys(reversed(jobs)) if any(job)]


def test_dragging_the_slider_passes_three_employers_on_either_clock(page, story, address_of):
    page.goto(address_of(story))
    follow(page, ".tile:has-text('Mei Lin')", "Mei Lin")
    assert drag_back(page) == CAREER
    page.click("text=What was true then")
    until(page, "[aria-current]:text('What was true then')")
    # Mei was at Northwind before anything was recorded about her, which only this clock shows.
    assert held(page, "employer") == ("Northwind",)
    page.press("#slider", "End")
    assert drag_back(page) == CAREER
    assert page.locator("[data-action]").count() == 0
    page.reload()
    until(page, "#card")
    assert held(page, "employer") == ("Northwind",)


def test_a_typed_day_rebuilds_the_card(page, story, address_of):
    page.goto(f"{address_of(story)}#/entity?id={story.dossier('Mei').entity.id}")
    page.fill("[type=date]", f"{story.history('Mei', 'employer')[1].recorded:%Y-%m-%d}")
    assert held(page, "employer") == ("Brightloop",)
    page.fill("[type=date]", "1999-01-01")
    until(page, "text=Not known yet")


def test_a_confirmed_proposal_is_in_pu_replay(page, story, serve, pu):
    other = story.set("Mei", "role", "CEO").id
    page.goto(serve(story).url + "#/waiting")
    proposal = page.locator(".proposal:has-text('小王')")
    proposal.wait_for()
    assert proposal.locator(".change .value, q").all_inner_texts() == ["上海", "杭州", "已经在杭州安顿下来了"]
    proposal.get_by_text("Confirm").press("Enter")
    until(page, ".proposal:focus:has-text('CEO')")
    assert pu("replay", "小王", "--json").json["entities"][0]["fields"]["city"]["value"] == "杭州"
    page.keyboard.press("Enter")
    page.click("button:text('Reject')")
    until(page, "main:not(:has(.proposal))")
    assert story.show(other).status == "REJECTED"


def test_a_value_is_reverted_a_doubt_resolved_and_a_follow_up_closed(page, story, serve):
    page.goto(serve(story).url + "#/entity?id=Mei")
    page.click("[data-field=employer] summary")
    page.locator("[data-field=employer] [data-action=revert]").first.click()
    until(page, "[data-field=employer]:focus .chain[open] :text('Bring back')")
    assert held(page, "employer") == ("Brightloop",)
    page.click("[data-action=resolve]")
    until(page, "main:not(:has(.open-doubt))")
    page.click("[data-action=close]")
    until(page, "main:not(:has(.followup.open))")
    assert story.replay("Mei").entities[0].fields["employer"].value == "Brightloop"
    assert (story.flags(), story.followups()) == ([], [])


def test_an_event_leads_to_an_entity_a_card_and_the_words_and_back_again(page, story, address_of):
    page.goto(address_of(story))
    follow(page, ".menu :text('Timeline')", "Timeline")
    follow(page, ".event:has-text('sunset') .chip :text('Mei Lin')", "Mei Lin")
    page.click(".neighbours li:has-text('friend') :text('What they share')")
    until(page, "h1 a")
    card = page.inner_text("h1")
    follow(page, ".claim:has-text('sunset') .quote", "Source")
    assert (
        page.inner_text(".verbatim") == "Watched the sunset over the river with Mei, the evening before her birthday."
    )
    assert page.inner_text(".verbatim mark") == "Watched the sunset over the river with Mei"
    assert page.locator(".attachment img").evaluate("image => image.decode().then(() => image.naturalWidth)") == 320
    for title in (card, "Mei Lin", "Timeline", "Overview"):
        page.go_back()
        arrive(page, title)


def test_back_returns_to_the_place_in_a_long_list(page, story, serve):
    page.goto(serve(story).url + "#/captures")
    follow(page, ".hit:last-child", "Source")
    page.go_back()
    arrive(page, "Captures")
    assert 0 < page.locator(".hit:last-child").bounding_box()["y"] < 900 < page.evaluate("scrollY")


def test_a_question_is_asked_from_the_keyboard(page, story, serve):
    page.goto(serve(story).url)
    arrive(page, "Overview")
    for _ in range(10):
        page.keyboard.press("Tab")
    page.keyboard.type("Bach\n")
    arrive(page, "Bach")
    assert page.locator(".hit mark").all_inner_texts() == ["Bach"]
    assert "cello" in page.locator(".path").first.inner_text()


def test_an_answer_shows_a_waiting_change_earlier_hits_and_the_total(page, archive, serve):
    archive.capture("I live in Leeds", at="2021-01-01")
    new = archive.capture("I live in Bristol", at="2024-01-01")
    archive.set("me", "city", "Bristol", sources=[(new.id, "I live in Bristol")])
    archive.set("me", "city", "York", since="2025")
    page.goto(serve(archive).url + "#/ask?q=where do I live now")
    until(page, ".claim")
    assert page.locator(".claim .value").all_inner_texts() == ["Bristol", "York"]
    assert page.locator(".claim .tag").all_inner_texts() == ["waiting for you"]
    assert "earlier" in page.locator(".hit .tag").all_inner_texts()
    assert "Notes shown: " in page.locator("main").inner_text()


def test_the_exported_page_has_no_buttons_and_finds_words_as_typed(page, story, tmp_path):
    page.goto(Path(export(story, str(tmp_path / "page.html")).path).as_uri() + "#/waiting")
    until(page, ".proposal")
    assert page.locator("main button").count() == 0
    page.fill("#top input", "custard")
    page.press("#top input", "Enter")
    follow(page, ".hit:has-text('tram depot')", "Source")


def test_every_view_fits_a_phone_in_chinese_and_in_the_dark(page, story, serve):
    story.add_entity("Mei", aliases=["W" * 150])
    story.set("Mei", "site " * 10, "x" * 400)
    url, source = serve(story).url, story.log(1)[0].id
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(url)
    page.click("#language")
    arrive(page, "总览")
    page.click("#theme")
    until(page, "[data-theme=dark] #theme:focus")
    views = {"entities": "人与事物", "waiting": "待处理", "timeline": "时间线", "captures": "原话", "checks": "检查"}
    views |= {"entity?id=Mei": "Mei Lin", f"source?id={source}": "原文", "ask?q=Mei": "Mei", "": "总览"}
    for view, title in views.items():
        page.goto(f"{url}#/{view}")
        arrive(page, title)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_every_label_has_its_chinese():
    script = assets.script()
    takers = r"t|figure|button|actionButton|claimButton|followupButton|keyButton|restoreButton|side|reportSection"
    labels = re.findall(rf'\b(?:{takers})\("([^"]+)"', script)
    assert len(labels) > 60
    assert [label for label in labels if not re.search(rf'"{re.escape(label)}":\s+"', script)] == []


def test_markup_in_any_kind_of_text_stays_text(page, archive, address_of, tmp_path, unsynced):
    texts = []

    def markup(kind):
        texts.append(f"""{kind}"'></script><script>alert(1)</script><img src=x onerror=alert(2)><!--&lt;{{0}}""")
        return texts[-1]

    name, friend, field, words, quote = map(markup, ("name", "friend", "field", "words", "quote"))
    archive.add_entity(name, aliases=[markup("alias")])
    archive.link(name, friend, markup("label"))
    # Windows allows no angle brackets in a file's name.
    texts.append("file" + ("&lt;b&gt;" if sys.platform == "win32" else "<img src=x onerror=alert(3)>") + ".png")
    (tmp_path / texts[-1]).write_bytes(demo_archive._sunset_png())
    (tmp_path / "drawing.svg").write_text("<svg xmlns='http://www.w3.org/2000/svg' onload='alert(4)'/>")
    files = [tmp_path / texts[-1], tmp_path / "drawing.svg"]
    said = archive.capture(words + quote, speaker=markup("speaker"), session=markup("session"), attach=files).id
    archive.set(name, field, markup("value"), sources=[(said, quote)])
    archive.reject(archive.set(name, field, markup("rejected")).id, reason=markup("reason"))
    archive.set(name, field, markup("proposed"))
    archive.assert_(name, markup("event"), about=[friend], on="2020", phase=markup("phase"))
    archive.note(name, markup("note"))
    archive.flag(name, markup("doubt"), field=field)
    archive.add_followup(markup("followup"), "tomorrow", about=[name])

    url, (a, b) = address_of(archive), sorted(archive.dossier(one).entity.id for one in (name, friend))
    # Views that list every capture come last, and do not count towards having seen a claim's text.
    telling = ["", "entities", "waiting", "timeline", f"entity?id={a}", f"entity?id={b}", f"source?id={said}"]
    seen = []
    for view in [*telling, f"card?a={a}&b={b}", "captures", "ask?q=alert", "checks"]:
        page.evaluate("document.querySelector('main')?.replaceChildren()")
        page.goto(f"{url}#/{view}")
        until(page, "main:has(h1):not(:has-text('Checking…'))")
        assert page.locator("main script, main img:not(.attachment > img), [onerror], [onload]").count() == 0
        seen.append(page.text_content("main"))
    assert [text for text in texts if text not in "".join(seen[: len(telling)])] == []
    assert all("<script>alert(1)</script>" in text for text in seen[:-1])
