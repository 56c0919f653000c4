"""A slash command that expands to a template, in the clients whose transcripts hold only the expansion."""

import pytest

from tests.clients.sandbox import ClientSandbox, needs

TEMPLATE, WORDS = "I love planning my holidays.", "My dad died last week"


@pytest.mark.parametrize(
    ("name", "folder", "arguments", "typed"),
    [
        pytest.param("pi", ".pi/agent/prompts", [], f"/trip {WORDS}", marks=needs("pi")),
        pytest.param("opencode", ".config/opencode/commands", ["--command", "trip"], WORDS, marks=needs("opencode")),
    ],
    ids=["pi", "opencode"],
)
def test_a_template_is_not_the_persons_words(tmp_path, name, folder, arguments, typed):
    person = ClientSandbox(tmp_path, name)
    person.pu("setup", name)
    (person.home / folder).mkdir()
    (person.home / folder / "trip.md").write_text(f"{TEMPLATE} $ARGUMENTS")
    first, *_ = person.say(typed, {"text": "Noted."}, arguments=arguments)
    assert f"{TEMPLATE} {WORDS}" in first.text
    assert person.prompts() == [typed]
    assert person.import_transcripts()["reasons"]["already captured"] == 1
    assert person.prompts() == [typed]
