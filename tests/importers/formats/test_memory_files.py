import json

import pytest
from reader_stories import SAMPLES, items, notices, recognised, rows, skipped

from pu.importers.formats import mcp_memory, mem0

MEMORY = {"id": "1", "memory": "Keeps bees", "user_id": "mira"}


@pytest.mark.parametrize("indent", [None, 2])
def test_a_whole_graph_reads_like_its_lines(indent):
    graph = {
        "entities": [{"name": "Noor", "entityType": "person", "observations": ["Moves", 7]}],
        "relations": [{"from": "Noor", "to": "Mira", "relationType": "knows"}],
    }
    text = json.dumps(graph, indent=indent)
    assert recognised(mcp_memory, text, "graph.json")
    found = items(mcp_memory, text)
    assert (rows(found, "text"), skipped(found)) == ([("Noor: Moves",), ("Noor knows Mira",)], ["malformed"])


def test_damage_is_reported_with_its_line():
    found = items(mcp_memory, (SAMPLES / "mcp-memory" / "damaged-memory.json").read_bytes())
    assert skipped(found) == ["damaged"]
    assert "first on line 2" in notices(found)[0]


@pytest.mark.parametrize("shape", [MEMORY, [MEMORY], {"memories": [MEMORY]}, {"results": {"results": [MEMORY]}}])
def test_mem0_is_read_in_each_of_its_shapes(shape):
    assert recognised(mem0, shape, "export.json")
    assert rows(items(mem0, shape), "ref", "role", "text") == [("1", "derived", "Keeps bees")]


def test_mem0_warns_when_there_may_be_more():
    assert "one page of several" in notices(items(mem0, {"results": [MEMORY], "next": "page-2"}))[0]
    assert "top_k" in notices(items(mem0, {"results": [MEMORY] * 20}))[0]
    assert notices(items(mem0, {"results": [MEMORY] * 20, "next": None})) == []
