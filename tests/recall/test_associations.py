"""Reaching what shares no word with the question, and the walk that does it."""

import random
from itertools import pairwise

import pytest

from pu.recall.rank import pagerank

PUNCH, KEYBOARD = "这个游戏的打击感太棒了", "新键盘的段落感很好"
MAPLES = "Kyoto in November is all red maples"


def paths(archive, question):
    return {found.text: found.path[:-1] for found in archive.ask(question).associations}


@pytest.mark.parametrize("others", [0, 300])
@pytest.mark.parametrize("notes_first", [True, False])
def test_two_words_linked_to_one_concept_lead_to_each_others_notes(archive, keep, filler, others, notes_first):
    notes = (PUNCH, *filler(others), KEYBOARD)
    keep(*notes if notes_first else ["hello"])
    archive.add_entity("操作反馈", type="concept")
    for name in ("打击感", "段落感"):
        archive.add_entity(name)
        archive.link(name, "操作反馈")
    keep(*notes)
    assert paths(archive, "打击感") == {KEYBOARD: ["打击感", "操作反馈", "段落感"]}
    assert paths(archive, "什么东西段落感好") == {PUNCH: ["段落感", "操作反馈", "打击感"]}


def test_a_statement_about_both_joins_them_too(archive, keep):
    keep(PUNCH, KEYBOARD)
    archive.assert_("操作反馈", "都是按下去的回应", about=["打击感", "段落感"])
    assert paths(archive, "打击感")[KEYBOARD][::2] == ["打击感", "段落感"]


def test_the_concept_is_crossed_even_when_it_has_many_other_links(archive, keep):
    keep(PUNCH, KEYBOARD)
    archive.add_entity("操作反馈", type="concept")
    for name in ("打击感", "段落感", *(f"topic{number}" for number in range(12))):
        archive.add_entity(name)
        archive.link(name, "操作反馈")
    assert KEYBOARD in paths(archive, "打击感")


@pytest.mark.parametrize("notes_on_her", [0, 30])
@pytest.mark.parametrize("question", ["Mira", "what is Mira up to?"])
def test_a_person_leads_to_what_was_said_of_the_place_they_are_linked_to(archive, keep, filler, notes_on_her, question):
    keep(MAPLES, *(f"Mira sent parcel{number}" for number in range(notes_on_her)), *filler(notes_on_her))
    archive.add_entity("Mira", type="person")
    archive.add_entity("Kyoto", type="place")
    archive.link("Mira", "Kyoto", "grew up in")
    archive.set("Kyoto", "climate", "humid")
    found = paths(archive, question)
    assert found.pop(MAPLES) == ["Mira", "Kyoto (grew up in)"]
    assert sum("humid" in text for text in found) == 1


def test_a_field_that_names_a_place_leads_there_without_a_link(archive, keep):
    keep(MAPLES)
    archive.add_entity("Kyoto", type="place")
    archive.set("Mira", "hometown", "Kyoto")
    assert paths(archive, "Mira")[MAPLES][-1] == "Kyoto"


def test_a_reverted_link_leads_nowhere(archive, keep):
    keep(MAPLES)
    archive.add_entity("Mira")
    archive.add_entity("Kyoto")
    archive.revert(archive.link("Mira", "Kyoto").id)
    assert paths(archive, "Mira") == {}


def test_plain_captures_are_joined_by_their_rare_words_and_not_by_everyday_ones(archive, keep, pu):
    keep(
        "Jonathan is training for a marathon again",
        "Jonathan's knee surgery went well",
        "It rained again, really",
        "周末去了景德镇看陶艺展",
        "景德镇的冷粉很辣",
    )
    hit = archive.ask("marathon").hits[0]
    assert paths(archive, "marathon") == {"Jonathan's knee surgery went well": [f"capture {hit.id[:8]}", "Jonathan"]}
    assert [path[-1] for path in paths(archive, "陶艺").values()] == ["景德镇"]
    assert pu("ask", "marathon").out.splitlines()[-3] == "Associations (candidates, not answers)"
    assert [found["label"] for found in pu("ask", "marathon", "--json").json["associations"]] == ["candidate"]


@pytest.mark.parametrize("count", [8, 200])
@pytest.mark.parametrize("declared", [True, False])
def test_a_name_that_is_everywhere_does_not_fill_the_associations(archive, keep, count, declared):
    keep(*(f"With Acme, task{n}x" for n in range(count)), "Acme kiln from Ingrid", "Ingrid plays the oboe")
    if declared:
        archive.add_entity("Acme")
    assert list(paths(archive, "kiln")) == ["Ingrid plays the oboe"]


def test_an_entity_with_no_links_or_words_has_no_associations(archive):
    archive.add_entity("Hermit")
    answer = archive.ask("Hermit")
    assert (answer.associations, answer.leads.entities) == ([], ["Hermit"])


def test_a_superseded_quote_is_not_offered_as_an_association(archive, said):
    archive.set("me", "city", "Berlin", sources=said("I live in Berlin"))
    archive.capture("The techno in Berlin is loud")
    assert list(paths(archive, "techno")) == ["I live in Berlin"]
    archive.set("me", "city", "Lisbon", yes=True)
    assert paths(archive, "techno") == {}


def power_iteration(seeds, graph):
    start = {node: weight / sum(seeds.values()) for node, weight in seeds.items()}
    rank = {}
    for _ in range(150):
        new = {node: pagerank.RESTART * start.get(node, 0) for node in graph}
        for node, mass in rank.items():
            for other, chance in graph[node]:
                new[other] += (1 - pagerank.RESTART) * mass * chance
        rank = new
    return rank


@pytest.mark.parametrize("seed", range(20))
def test_pagerank_agrees_with_power_iteration_within_its_stated_error(seed):
    rng = random.Random(seed)
    nodes = [("node", str(number)) for number in range(rng.randint(3, 60))]
    graph = {}
    for node in nodes:  # With dead ends, loops, repeated edges and damped nodes.
        weights = [rng.random() for _ in range(rng.randint(0, 6))]
        passed_on = rng.choice([1, 1, rng.random()])
        graph[node] = [(rng.choice(nodes), passed_on * weight / sum(weights)) for weight in weights]
    seeds = {node: rng.uniform(0.1, 1) for node in rng.sample(nodes, 3)}
    exact = power_iteration(seeds, graph)
    for tolerance, most_reads in [(1e-2, None), (2e-3, None), (1e-7, None), (2e-3, 5)]:
        walk = pagerank.walk(seeds, graph.__getitem__, tolerance, most_reads)
        missing = [exact[node] - walk.rank.get(node, 0) for node in nodes]
        assert min(missing) > -1e-9
        assert sum(missing) <= walk.error + 1e-9
        assert most_reads or walk.error <= tolerance * len(walk.rank)
        for path in map(walk.path, walk.rank):
            assert path[0] in seeds
            assert all(after in dict(graph[before]) for before, after in pairwise(path))
