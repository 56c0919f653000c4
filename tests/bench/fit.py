"""Fit the ranking's weights to labelled archives, and write them to pu/recall/rank/weights.tsv.

    python -m tests.bench.fit CHAT_SET_FOLDER... [--check]
    python -m tests.bench.fit --cues [NOTE_SET_FOLDER...]

A set folder holds one folder for each archive; see labelled.py. The notes are those of tests/bench/notes, never the
blind ones. This needs numpy: `pip install ".[fit]"`. Which captures are read depends on the weights, so after a
large change run it twice.

The loss is the softmax cross-entropy of the evidence among a question's candidates. `--check` writes nothing, and
prints recall@10 on each set with that set left out of the fit. `--cues` fits only the signals of cues, on the
notes that have a cues.jsonl, and holds every other weight.
"""

import argparse
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy as np

from pu.recall import hits
from pu.recall import question as questions
from pu.recall.rank import ranker, time_order
from pu.recall.rank.topic_signals import NOT_PLAIN
from pu.recall.rank.weights import weights

from .labelled import NOTES, archives_in, has_cues, imported, rows

TABLE = Path(ranker.__file__).with_name("weights.tsv")
NOTE_SETS = [NOTES / "development", NOTES / "fitting"]
RIDGE = 1e-3
OUTDATED_MARGIN = 2.0  # An outdated note must lose to the evidence by this much more than any other.
TOPIC_SHARE = 0.5  # Of the loss that asks only for the evidence and the outdated notes to be on the topic.
NOTES_IN_SHORTLIST = 1 / 3  # Beside one set of chats. Notes are few, so nearly all are read anyway.
LARGE_SET = 700  # Questions. A set with more is the easiest one, and counts for less.
LARGE_SET_SHARE = 0.4

SIGNALS = list(weights().note)
# No labelled archive has claims or feedback, or enough cases of the others. These are set by judgement.
BY_JUDGEMENT = ["fact", "salience", "feedback", "superseded", "not-plain", "base", "recency", "verbatim", "introduces"]
OF_TIME = [name for name in SIGNALS if name.startswith(("behind-", "overtaken-", "on-topic"))]
OF_CUES = [name for name in SIGNALS if name.startswith("cued")]
HELD = [*BY_JUDGEMENT, *OF_CUES, "not-yet-cued"]  # In a fit without cues.
OF_CONVERSATIONS = ["reply", "thread", "session", "best-in-session", "opening", "speaker", "assistant"]
# A turn is not read closely enough for these.
OF_NOTES = [*NOT_PLAIN, "alias", "shared-name", "shared-word", "follows", "answer-kind", "about-them"]
OF_NOTES += ["tells-change", "names-value"]
NOTE_SIGNALS = [name for name in SIGNALS if name not in [*HELD, *OF_TIME, *OF_CONVERSATIONS]]
TURN_SIGNALS = [name for name in SIGNALS if name not in [*HELD, *OF_TIME, *OF_NOTES, "complete"]]


class Example(NamedTuple):
    set: str
    evidence: set  # Positions.
    outdated: set
    time_order: str | None
    candidates: dict  # The index's signals, by position.
    read: dict  # All signals of those that were read, oldest first.


def examples(folder, cues=False):
    found = []
    with imported(folder, cues=cues) as archive:
        positions = {capture.ref: capture.position for capture in archive.log(0)}
        for row in rows(folder / "questions.jsonl"):

            def rank(state, text=row["question"]):
                question = questions.read(state, text)
                return question, ranker.rank(state, question, [], None, 10)

            question, ranking = archive._read_facts(rank)
            read = sorted(ranking.read, key=lambda one: (hits.moment_of(one.capture), one.capture.position))
            if question.intent != "period":  # A period is listed, not ranked.
                found.append(
                    Example(
                        set="notes" if folder.parent in NOTE_SETS else folder.parent.name,
                        evidence={positions[id] for id in row["evidence"]},
                        outdated={positions[id] for id in row.get("outdated", ())},
                        time_order=question.time_order,
                        candidates=ranking.shortlist.signals,
                        read={one.capture.position: one.signals for one in read},
                    )
                )
    return found


def matrix(signals, names):
    return np.array([[one.get(name, 0) for name in names] for one in signals], float).reshape(-1, len(names))


def marked(positions, wanted):
    return np.array([position in wanted for position in positions], float)


def shares(data):
    """What one question of each set counts for."""
    sizes = Counter(example.set for example in data)
    return {
        name: (LARGE_SET_SHARE if size > LARGE_SET and name != "notes" else 1) / size for name, size in sizes.items()
    }


def newton(cases):
    """The weights for cases of (values, targets, share, offsets). The loss is convex."""
    cases = [case for case in cases if case[1].any()]
    values, offsets = (np.concatenate([case[part] for case in cases]) for part in (0, 3))
    targets = np.concatenate([case[1] / case[1].sum() for case in cases])
    sizes, share = np.array([len(case[1]) for case in cases]), np.array([case[2] for case in cases])
    starts, case_of = sizes.cumsum() - sizes, np.repeat(np.arange(len(cases)), sizes)
    fitted = np.zeros(values.shape[1])
    for step in range(12):
        scores = values @ fitted + offsets
        chance = np.exp(scores - np.maximum.reduceat(scores, starts)[case_of])
        chance /= np.add.reduceat(chance, starts)[case_of]
        means = np.add.reduceat(values * chance[:, None], starts)
        slope = values.T @ ((chance - targets) * share[case_of]) + 2 * RIDGE * fitted
        curve = (values.T * (chance * share[case_of])) @ values - (means.T * share) @ means
        fitted -= np.linalg.solve(curve + 2 * RIDGE * np.eye(len(fitted)), slope) * min(0.25 * (step + 1), 1)
    return fitted


def plain_cases(data, signals_of, names, share):
    for example in data:
        signals = signals_of(example)
        targets = marked(signals, example.evidence)
        reached = targets.sum() / len(example.evidence)
        yield matrix(signals.values(), names), targets, reached * share[example.set], np.zeros(len(signals))


def fit_shortlist(chats, notes):
    names = [name for name in next(iter(chats[0].candidates.values())) if name not in [*BY_JUDGEMENT, "complete"]]
    share = shares(chats) | {"notes": NOTES_IN_SHORTLIST / len(notes)}
    return dict(zip(names, newton(plain_cases(chats + notes, lambda one: one.candidates, names, share)), strict=True))


def fit_turns(chats):
    fitted = newton(plain_cases(chats, lambda one: one.read, TURN_SIGNALS, shares(chats)))
    return dict(zip(TURN_SIGNALS, fitted, strict=True))


def time_signals(example, scores):
    if not example.time_order:
        return np.zeros((len(scores), len(OF_TIME)))
    is_plain = [signals.keys().isdisjoint(NOT_PLAIN) for signals in example.read.values()]
    return matrix(time_order.signals(example.time_order, list(zip(scores, is_plain, strict=True))), OF_TIME)


def fit_notes(notes):
    """The signals of time depend on the scores for the topic, so the two are fitted by turns."""
    share = 1 / len(notes)
    values = [matrix(example.read.values(), NOTE_SIGNALS) for example in notes]
    on_topic = []
    for example, rows_of_values in zip(notes, values, strict=True):
        wanted = example.evidence | example.outdated
        targets, blank = marked(example.read, wanted), np.zeros((len(example.read), len(OF_TIME)))
        reached = targets.sum() / len(wanted)
        on_topic.append((np.c_[rows_of_values, blank], targets, TOPIC_SHARE * reached * share, 0 * targets))
    fitted = newton(on_topic)
    for _ in range(2):
        in_order = [
            (
                np.c_[rows_of_values, time_signals(example, rows_of_values @ fitted[: len(NOTE_SIGNALS)])],
                marked(example.read, example.evidence),
                share,
                OUTDATED_MARGIN * marked(example.read, example.outdated),
            )
            for example, rows_of_values in zip(notes, values, strict=True)
        ]
        fitted = newton(on_topic + in_order)
    return dict(zip(NOTE_SIGNALS + OF_TIME, fitted, strict=True))


def fit_cues(notes):
    """The signals of time depend on the scores with cues, so they are worked out again after each round."""
    table = weights().note
    held = [name for name in SIGNALS if name not in [*OF_CUES, *OF_TIME, "not-plain"]]
    held_weights, time_weights, fitted = (
        np.array([table[name] for name in names]) for names in (held, OF_TIME, OF_CUES)
    )
    share = 1 / len(notes)
    for _ in range(3):
        cases = []
        for example in notes:
            values, base = matrix(example.read.values(), OF_CUES), matrix(example.read.values(), held) @ held_weights
            by_time = time_signals(example, base + values @ fitted) @ time_weights
            margin = OUTDATED_MARGIN * marked(example.read, example.outdated)
            cases.append((values, marked(example.read, example.evidence), share, base + by_time + margin))
            cases.append((values, marked(example.read, example.evidence | example.outdated), TOPIC_SHARE * share, base))
        fitted = newton(cases)
    found = dict(zip(OF_CUES, fitted, strict=True))
    return found | {"not-yet-cued": found["cued-too"]}  # As if its cues agreed with its words.


def recall(example, table):
    scores = matrix(example.read.values(), list(table)) @ np.array(list(table.values()))
    return marked(example.read, example.evidence)[np.argsort(-scores, kind="stable")[:10]].sum() / len(example.evidence)


def write(shortlist, note, turn):
    old = weights()
    # The notes that are fitted have one speaker, so a note takes a turn's weights for who spoke.
    note = old.note | note | {name: turn[name] for name in ("speaker", "assistant") if name in turn}
    tables = (old.shortlist | shortlist, note, old.turn | turn)
    comments = [line for line in TABLE.read_text("utf-8").splitlines() if line.startswith("#")]
    lines = ["\t".join([name, *(f"{round(table[name], 2) + 0:g}" for table in tables)]) for name in SIGNALS]
    TABLE.write_text("\n".join(comments + lines) + "\n", "utf-8")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sets", nargs="*", type=Path)
    parser.add_argument("--check", action="store_true")
    parser.add_argument("--cues", action="store_true")
    args = parser.parse_args()
    if args.cues:
        folders = list(filter(has_cues, archives_in(args.sets or NOTE_SETS)))
        if not folders:
            parser.error("no archive has a cues.jsonl")
        with ProcessPoolExecutor() as pool:
            fitted = fit_cues([example for some in pool.map(partial(examples, cues=True), folders) for example in some])
        print(*(f"{name} {weight:.2f}" for name, weight in fitted.items()), sep="\n")
        if not args.check:
            write({}, fitted, {})
        return
    if not args.sets:
        parser.error("name the sets of chats")
    with ProcessPoolExecutor() as pool:
        data = [example for some in pool.map(examples, archives_in(args.sets + NOTE_SETS)) for example in some]
    notes, chats = [one for one in data if one.set == "notes"], [one for one in data if one.set != "notes"]
    if not args.check:
        write(fit_shortlist(chats, notes), fit_notes(notes), fit_turns(chats))
        return
    for name in dict.fromkeys(example.set for example in chats):
        table = fit_turns([example for example in chats if example.set != name])
        print(name, f"{fmean(recall(example, table) for example in chats if example.set == name):.3f}")


if __name__ == "__main__":
    main()
