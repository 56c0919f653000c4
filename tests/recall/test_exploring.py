"""survey, gather and trace, and the budget of every read."""

import json

import pytest

from pu import UsageError
from pu.recall.budget import json_length


def texts(hits):
    return [hit.text for hit in hits]


def test_a_survey_maps_entities_state_events_and_loops(archive, keep):
    keep({"text": "A quiet day", "at": "2020-05-01"})
    archive.set("me", "city", "Berlin")
    archive.set("me", "city", "Lisbon", yes=True)
    archive.set("me", "city", "Oslo")
    archive.assert_("Mira", "likes green tea")
    archive.assert_("me", "graduated", on="2014", phase="university")
    archive.add_followup("send the book", "2026-03-05")
    survey = archive.survey()
    assert [entity.name for entity in survey.entities] == ["me", "Mira"]
    assert [fact.value for fact in survey.state] == ["Lisbon", "likes green tea"]
    assert [(fact.value, fact.when) for fact in survey.timeline] == [("graduated", "2014")]
    assert [loop[1:3] for loop in survey.loops] == [("followup", "send the book"), ("proposal", "me · city: Oslo")]
    assert (str(survey.first), texts(survey.samples)) == ("2020-05-01", ["A quiet day"])


def test_a_busy_phase_does_not_crowd_another_out_of_the_timeline(archive):
    archive.assert_("me", "learned to swim", on="1995", phase="childhood")
    for number in range(45):
        archive.assert_("me", f"shipped release {number}", on=f"2025-01-{number % 28 + 1:02}", phase="work")
    survey = archive.survey()
    assert survey.timeline[0].value == "learned to swim"
    assert len(survey.timeline) + survey.left_out["timeline"] == 46


def test_gather_counts_nothing_about_someone_whom_no_capture_names(archive):
    for text in ("I was sad today", "Still sad about the move"):
        archive.capture(text)
    archive.add_entity("Mei")
    assert [(pattern.word, pattern.captures) for pattern in archive.gather("how did I feel").patterns] == [("sad", 2)]
    assert archive.gather("how did Mei feel").patterns == []


def test_gather_searches_each_line_and_counts_patterns(archive, keep):
    worries = [{"text": "anxious about rent", "at": "2026-01-05"}, {"text": "anxious all night", "at": "2026-02-01"}]
    keep(*worries, "I enjoy pottery", "My sister rang", "Parcel delivered", {"text": "anxious?", "role": "assistant"})
    gathered = archive.gather("how have things been")
    lines = {one.hit.text: one.line for one in gathered.found}
    assert [lines.get(text) for text in ("anxious all night", "I enjoy pottery", "My sister rang")] == gathered.lines
    assert "Parcel delivered" not in lines
    assert [tuple(map(str, p)) for p in gathered.patterns] == [("feelings", "anxious", "2", "2026-01-05", "2026-02-01")]
    given = archive.gather("how have things been", lines=["rent", "parcel"])
    assert [(f.line, f.hit.text) for f in given.found] == [
        ("rent", "anxious about rent"),
        ("parcel", "Parcel delivered"),
    ]


def test_trace_starts_from_a_name_a_date_an_id_or_words(archive, keep):
    notes = {"2024-12-30": "packing", "2025-01-10": "Mira arrived", "2025-01-20": "fado night", "2025-02-02": "home"}
    keep(*({"text": text, "at": at} for at, text in reversed(notes.items())))
    archive.add_entity("Mira")
    archive.add_entity("Kyoto")
    archive.link("Mira", "Kyoto", "grew up in")

    def traced(clue, n=1):
        found = archive.trace(clue, n)
        return found.kind, texts(found.before), texts(found.window), texts(found.after)

    around_fado = (["packing", "Mira arrived"], ["fado night"], ["home"])
    assert traced("Mira") == ("entity", ["packing"], ["Mira arrived"], ["fado night", "home"])
    assert traced("2025-01", 5) == ("date", ["packing"], ["Mira arrived", "fado night"], ["home"])
    assert traced("fado") == ("words", *around_fado)
    assert traced(archive.ask("fado").hits[0].id[:8]) == ("record", *around_fado)
    assert traced("zebra") == ("nothing", [], [], [])
    assert [(linked.name, linked.how) for linked in archive.trace("Mira").entities] == [("Kyoto", "grew up in")]
    assert archive.trace("2025-01", 1).left_out == {"window": 1}


def test_trace_of_a_speaker_who_is_no_entity_gives_their_latest_words(archive, keep):
    keep(*({"text": f"turn {n}", "speaker": ("Tom", "Ana")[n % 2], "at": f"2025-01-0{n + 1}"} for n in range(6)))
    assert texts(archive.trace("tom", 2).window) == ["turn 2", "turn 4"]


def test_an_undated_capture_is_not_placed_in_time_by_when_it_was_recorded(archive, keep):
    keep({"text": "dated", "at": "2026-02-28"}, "fado, some time")
    found = archive.trace("fado", 1)
    assert (texts(found.before), texts(found.window), texts(found.after)) == ([], ["fado, some time"], [])


def test_every_read_works_on_no_archive_and_creates_none(archive, home):
    assert archive.ask("tea").hits == archive.gather("tea").found == archive.trace("tea").window == []
    assert (archive.survey().captures, archive.learned_words(), archive.lexicon()) == (0, [], [])
    assert not home.exists()


def test_a_budget_shortens_passages_before_it_drops_hits(archive, keep, filler):
    keep(*(f"{' '.join(filler(9))} Saffron {number}. {' '.join(filler(9))}" for number in range(5)))
    whole = archive.ask("saffron")
    shorter, fewer = archive.ask("saffron", budget=json_length(whole) - 500), archive.ask("saffron", budget=1100)
    assert (whole.left_out, shorter.left_out, fewer.left_out) == ({}, {"shortened": 5}, {"hits": 3, "shortened": 2})
    for hit in shorter.hits + fewer.hits:
        assert hit.text == archive.show(hit.id).text[hit.start : hit.start + len(hit.text)]
        assert [hit.text[start:end] for start, end in hit.marks] == ["Saffron"]


def test_a_budget_that_nothing_fits_is_refused_with_one_that_would_do(archive, keep):
    keep("tea")
    with pytest.raises(UsageError) as refusal:
        archive.ask("tea", budget=10)
    assert archive.ask("tea", budget=int(refusal.value.hint.split()[1])).left_out == {"hits": 1}


def test_every_read_fits_its_budget_among_ten_thousand_records_and_a_huge_one(archive, keep, pu):
    huge = "I feel happy with Mira and tea. " * 33_000
    notes = (
        {"text": f"happy tea {n} with Mira", "at": f"2025-01-{n % 28 + 1:02}", "session": "s"} for n in range(9999)
    )
    keep(*notes, {"text": huge + "Saffron", "at": "2025-01-01", "session": "s"})
    archive.assert_("Mira", "likes tea " + "very " * 800, on="2025")
    reads = [
        lambda **options: archive.ask("saffron tea Mira", **options),
        lambda **options: archive.ask("saffron", deep=True, explain=True, **options),
        lambda **options: archive.gather("Mira", **options),
        lambda **options: archive.trace("saffron", **options),
        archive.survey,
    ]
    for read in reads:
        assert json_length(read()) <= 48_000
        assert json_length(read(budget=5000)) <= 5000
        tiny = read(budget=400)
        assert json_length(tiny) <= 400
        assert tiny.left_out
    for command in (["ask", "saffron", "--deep"], ["survey"], ["gather", "Mira"], ["trace", "2025-01"]):
        drawn, encoded = pu(*command, "--budget", 300).out, pu(*command, "--budget", 900, "--json").out
        assert len(drawn) <= 300
        assert "Left out" in drawn or "Shortened" in drawn
        assert len(encoded) <= 900
        assert json.loads(encoded)["left_out"]


def test_a_fact_that_was_said_in_utc_has_the_local_day_wherever_it_is_shown(archive, pu):
    said = archive.capture("I live in Berlin", at="2024-03-01T23:30:00Z")
    archive.set("me", "city", "Berlin", sources=[(said.id, "Berlin")])
    for command in (["ask", "where do I live"], ["replay", "me"]):
        assert b"as of 2024-03-02" in pu(*command, env={"TZ": "CST-8"}).stdout


def test_gather_keeps_every_line_on_the_subject_of_the_question(archive):
    on_subject = [
        "Day 1 at Tidewater, new job nerves",
        "Tidewater payroll was late again, stressed",
        "Got promoted to senior",
        "New manager starts on Monday",
    ]
    for text in [*on_subject, "Love this game, so much fun", "Knee hurts, feel sad", "My sister rang"]:
        archive.capture(text)
    gathered = archive.gather("should I stay at Tidewater")
    assert gathered.lines == ["the subject", "work", "feelings", "interests", "people"]
    assert sorted(one.hit.text for one in gathered.found) == sorted(on_subject)
    assert [one.hit.text for one in gathered.found if one.line == "feelings"] == [on_subject[1]]


def test_a_string_is_one_line_of_gather(archive, keep):
    keep("Back in Berlin", "Plan B")
    gathered = archive.gather("x", lines="Berlin")
    assert (gathered.lines, [one.hit.text for one in gathered.found]) == (["Berlin"], ["Back in Berlin"])


def test_trace_of_a_name_that_was_never_declared_keeps_its_neighbours_in_time_apart(archive, keep):
    notes = ["bins out", "met Ana", "banana bread", "Ana's birthday", "rain"]
    keep(*({"text": text, "at": f"2025-01-0{day}"} for day, text in enumerate(notes, 1)))
    found = archive.trace("Ana")
    assert texts(found.window) == ["met Ana", "Ana's birthday"]
    assert (texts(found.before), texts(found.after)) == (["bins out"], ["rain"])


def test_a_survey_of_a_chat_gives_its_speakers_and_real_names_for_any_period(archive, keep, pu):
    turns = [
        ("Tom", "2024-05-01", "We flew to Las Vegas with Priya, plan A's fine"),
        ("Mei", "2024-05-02", "Priya loved Las Vegas. I bought the Conditioner, grade A's best"),
        ("Tom", "2025-05-01", "The new Conditioner is good"),
    ]
    keep(*({"text": text, "speaker": speaker, "at": at, "session": "s"} for speaker, at, text in turns))
    survey = archive.survey()
    assert (survey.speakers, survey.words) == (["Tom", "Mei"], ["Las Vegas", "Priya"])
    later = pu("survey", "--since", "2025", "--json").json
    assert (later["captures"], later["speakers"], later["words"]) == (1, ["Tom"], [])
    assert [hit["text"] for hit in later["samples"]] == [turns[2][2]]
    assert archive.survey(until="2024").captures == 2


def test_a_survey_lists_an_open_flag_and_a_hypothesis_however_many_closed_ones_follow(archive, said):
    sources = said("Mira skipped the party") + said("Mira stayed home again")

    def guess(text):
        return archive.assert_("Mira", text, layer="hypothesis", sources=sources)

    guess("avoids crowds")
    archive.flag("Mira", "she may have left")
    for number in range(101):
        archive.revert(archive.flag("Mira", f"doubt {number}").id)
    for number in range(51):
        archive.revert(guess(f"guess {number}").id)
    survey = archive.survey()
    assert [loop.text for loop in survey.loops] == ["Mira: she may have left"]
    assert [fact.value for fact in survey.hypotheses] == ["avoids crowds"]


def test_the_owners_members_and_cues_are_found_by_their_category_and_are_no_synonyms(archive, pu):
    for text in ("Two hours of frontenis", "My bandeja is improving", "Sport on the radio"):
        archive.capture(text)
    assert texts(archive.ask("sport").hits) == ["Sport on the radio"]
    added = pu("lexicon", "add", "sport", "--member", "frontenis", "--cue", "bandeja", "--json").json
    assert (added["words"], added["members"], added["cues"]) == (["sport"], ["frontenis"], ["bandeja"])
    relations = {hit.matched[0].found: hit.matched[0].relation for hit in archive.ask("sport", explain=True).hits}
    assert relations == {"Sport": "own", "frontenis": "member", "bandeja": "cue"}
    assert texts(archive.ask("frontenis").hits) == ["Two hours of frontenis"]
    assert archive.add_words("sport", members="frontenis").id == added["id"]
    assert "sport; members: frontenis; cues: bandeja" in pu("lexicon", "list").out
    archive.remove_word("bandeja")
    assert archive.lexicon() == []
