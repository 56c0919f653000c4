"""Fit the ranking's weights to labelled archives, and check them on archives that were left out.

    python -m tests.bench.fit SET_FOLDER... [--check]

A set folder holds one folder for each archive, with messages.jsonl in the plain import form and questions.jsonl
(`question`, and `evidence` as message ids). This needs numpy: `pip install ".[fit]"`.

The loss is the softmax cross-entropy of the evidence among a question's candidates, with each set counting equally.
`--check` prints recall@10 with each archive and each set left out of the fit, and refitted without each signal.
"""

import argparse
import json
import os
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from datetime import datetime, timedelta
from pathlib import Path
from statistics import fmean
from typing import NamedTuple
from unittest.mock import patch

import numpy as np

import pu
from pu.recall import question as questions
from pu.recall.rank import ranker, signals
from pu.text.lexicon import synonyms

from .gate import rows

NAMES = list(signals.FITTED)
RIDGE = 1e-3


class Example(NamedTuple):
    set: str
    archive: str
    values: np.ndarray  # A row of signals for each candidate.
    evidence: np.ndarray  # 1 for each candidate that is evidence.
    total: int  # All the evidence, among the candidates or not.


@contextmanager
def imported(folder):
    """The folder's messages in a new archive, a day after the last of them, and each one's position by its id."""
    os.environ["TZ"] = "UTC"
    time.tzset()
    last = datetime.fromisoformat(max(message["at"] for message in rows(folder / "messages.jsonl")))
    os.environ["PU_NOW"] = f"{(last + timedelta(days=1)).isoformat()}Z"
    with tempfile.TemporaryDirectory() as home:
        archive = pu.Archive(home)
        archive.import_files(folder / "messages.jsonl")
        yield archive, {capture.ref: capture.position for capture in archive.log(0)}


def ranked(archive, text):
    return archive._read_facts(lambda state: ranker.rank(state, questions.read(state, text), [], None, 10))


def examples(folder):
    found = []
    with imported(folder) as (archive, positions):
        for row in rows(folder / "questions.jsonl"):
            candidates, evidence = ranked(archive, row["question"]).signals, {positions[id] for id in row["evidence"]}
            values = [[one.get(name, 0) for name in NAMES] for one in candidates.values()]
            hits = np.array([position in evidence for position in candidates], float)
            shaped = np.array(values, float).reshape(-1, len(NAMES))
            found.append(Example(folder.parent.name, folder.name, shaped, hits, len(evidence)))
    return found


def fit(data):
    """Newton's method; the loss is convex."""
    sizes = {name: sum(example.set == name for example in data) for name in {example.set for example in data}}
    weights = np.zeros(len(NAMES))
    for turn in range(10):
        slope, curve = 2 * RIDGE * weights, 2 * RIDGE * np.eye(len(NAMES))
        for name, _, values, evidence, total in (example for example in data if example.evidence.any()):
            scores = values @ weights
            chance = np.exp(scores - scores.max())
            chance /= chance.sum()
            mean, share = chance @ values, evidence.sum() / total / sizes[name]
            slope += share * (mean - evidence @ values / evidence.sum())
            curve += share * ((values.T * chance) @ values - np.outer(mean, mean))
        weights -= np.linalg.solve(curve, slope) * min(0.25 * (turn + 1), 1)
    return weights


def recall(example, weights):
    return example.evidence[np.argsort(-example.values @ weights, kind="stable")[:10]].sum() / example.total


def by_set(pairs):
    names = dict.fromkeys(name for name, _ in pairs)
    return " | ".join(f"{fmean(value for name, value in pairs if name == wanted):.3f}" for wanted in names)


def left_out(data, group):
    """Each example's recall under weights that were fitted without its group."""
    weights = {key: fit([e for e in data if group(e) != key]) for key in dict.fromkeys(map(group, data))}
    return [(example.set, recall(example, weights[group(example)])) for example in data]


def without_signal(data, name):
    """Each example's recall with one signal blanked, and the other weights fitted again."""
    kept = np.array([other != name for other in NAMES], float)
    blanked = [example._replace(values=example.values * kept) for example in data]
    weights = fit(blanked)
    return [(example.set, recall(example, weights)) for example in blanked]


def examples_without_synonyms(folder):
    with patch.multiple(synonyms, same_in=lambda text: {}, kinds_in=lambda text: {}):
        return examples(folder)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sets", nargs="+", type=Path)
    parser.add_argument("--check", action="store_true")
    args = parser.parse_args()
    folders = [path.parent for folder in args.sets for path in sorted(folder.glob("*/questions.jsonl"))]
    with ProcessPoolExecutor() as pool:
        data = [example for some in pool.map(examples, folders) for example in some]
        weights = fit(data)
        print("FITTED =", json.dumps(dict(zip(NAMES, weights.round(2).tolist(), strict=True))), "\n")
        print("| recall@10 |", " | ".join(folder.name for folder in args.sets), "|\n|---|" + "--:|" * len(args.sets))
        print("| Among the candidates |", by_set([(e.set, e.evidence.sum() / e.total) for e in data]), "|")
        print("| Fitted on all |", by_set([(e.set, recall(e, weights)) for e in data]), "|")
        if args.check:
            print("| Each archive left out of the fit |", by_set(left_out(data, lambda e: e[:2])), "|")
            print("| Each set left out of the fit |", by_set(left_out(data, lambda e: e.set)), "|")
            for name in NAMES:
                print(f"| Without `{name}` |", by_set(without_signal(data, name)), "|")
            plain = [example for some in pool.map(examples_without_synonyms, folders) for example in some]
            weights = fit(plain)
            print("| Without the core synonyms |", by_set([(e.set, recall(e, weights)) for e in plain]), "|")


if __name__ == "__main__":
    main()
