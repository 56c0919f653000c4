"""The methods that go straight to the store keep private things from an agent too."""

import pytest

from pu import PuError


@pytest.fixture
def diary(archive):
    return archive.capture("The scan is on Friday.", private=True)


def test_upkeep_that_would_show_or_copy_private_words_is_refused(archive, diary, tmp_path):
    agent, snapshot = archive.for_agent(), archive.snapshot().path
    for job in (
        lambda: agent.forget(diary.id),
        lambda: agent.restore(snapshot),
        lambda: agent.snapshot(tmp_path / "out"),
        agent.reweight,
    ):
        with pytest.raises(PuError) as refused:
            job()
        assert refused.value.code == "owner-only"


def test_status_counts_no_private_capture(archive, diary):
    archive.capture("Lunch was good.")
    assert (archive.status().captures, archive.for_agent().status().captures) == (2, 1)


@pytest.mark.parametrize("relation", ["corrects", "derived_from"])
def test_a_capture_cannot_build_on_a_private_one(archive, diary, relation):
    with pytest.raises(PuError) as refused:
        archive.for_agent().capture("It is on Monday.", **{relation: diary.id})
    assert refused.value.code == "not-found"


def test_a_new_name_does_not_give_away_a_private_one_that_is_close(archive):
    archive.add_entity("Mirabel", private=True)
    archive.notices.clear()
    archive.for_agent().capture("Tea with @Mirabell")
    assert archive.notices == []
