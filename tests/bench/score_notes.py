"""Score `ask` on archives of short notes, beside SQLite's FTS5 and, if one is named, an embedding model.

    python -m tests.bench.score_notes [SET_FOLDER...] [--cues] [--model NAME]... [--suggest]

With no folder, each set in tests/bench/notes is scored. `--cues` scores only the archives that have
model-written cues, without and with them. A model needs `pip install ".[embedding]"`.

first   the first hit is evidence
top3    some evidence is among the first three hits
recall  the share of the evidence, up to ten notes, that is among the first ten hits
stale   of the questions that have outdated notes, those where one outranks all the evidence; lower is better

With --suggest, the precision and recall of `suggest` are scored instead, against facts.jsonl and people.json.
"""

import argparse
import sqlite3
from collections import defaultdict
from contextlib import closing
from functools import partial
from pathlib import Path
from statistics import fmean

from pu.text.tokenizer import query_terms, terms

from . import score_suggestions
from .labelled import NOTES, archives_in, has_cues, imported, rows

MEASURES = ("first", "top3", "recall", "stale")
HITS = 10


def measures(question, hits):
    """`hits` are the ids of the notes that were found, best first."""
    evidence, hits = set(question["evidence"]), hits[:HITS]
    place = next((place for place, hit in enumerate(hits) if hit in evidence), HITS)
    found = {"first": place == 0, "top3": place < 3, "recall": len(evidence & set(hits)) / min(len(evidence), HITS)}
    if question.get("outdated"):
        found["stale"] = not set(question["outdated"]).isdisjoint(hits[:place])
    return found


def by_pu(folder, questions, cues=False):
    with imported(folder, cues=cues) as archive:
        return [[hit.ref for hit in archive.ask(question).hits] for question in questions]


def by_fts5(folder, questions):
    """BM25 over pu's own terms, so that FTS5 too has stems, stop words and Chinese pairs."""
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute("CREATE VIRTUAL TABLE notes USING fts5(id UNINDEXED, terms)")
        notes = [(note["id"], " ".join(terms(note["text"]))) for note in rows(folder / "messages.jsonl")]
        db.executemany("INSERT INTO notes VALUES (?, ?)", notes)
        search = "SELECT id FROM notes WHERE notes MATCH ? ORDER BY rank LIMIT ?"
        queries = (" OR ".join(f'"{term}"' for term in query_terms(question)) for question in questions)
        return [[id for (id,) in db.execute(search, (query, HITS))] for query in queries]


def by_embedding(model, folder, questions):
    notes = rows(folder / "messages.jsonl")
    encode = partial(model.encode, normalize_embeddings=True)
    similarities = encode(questions) @ encode([note["text"] for note in notes]).T
    return [[notes[place]["id"] for place in (-row).argsort()[:HITS]] for row in similarities]


def score(engine, folders):
    tally = defaultdict(list)
    for folder in folders:
        questions = rows(folder / "questions.jsonl")
        for question, hits in zip(questions, engine(folder, [row["question"] for row in questions]), strict=True):
            for name, value in measures(question, hits).items():
                tally[name].append(value)
    return {name: fmean(tally[name]) for name in MEASURES}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sets", nargs="*", type=Path)
    parser.add_argument("--model", action="append", default=[], help="a sentence-transformers model; may repeat")
    parser.add_argument("--language", default="", choices=("en", "zh"), help="only the archives in this one")
    parser.add_argument("--suggest", action="store_true", help="score suggestions instead of answers")
    parser.add_argument("--cues", action="store_true", help="also score with each archive's cues.jsonl")
    args = parser.parse_args()
    sets = {
        folder.name: [archive for archive in archives_in([folder]) if archive.name.startswith(args.language)]
        for folder in args.sets or sorted(path for path in NOTES.iterdir() if path.is_dir())
    }
    if args.suggest:
        score_suggestions.print_table(sets)
        return
    engines = {"pu": by_pu, "FTS5": by_fts5}
    if args.cues:
        engines["pu with cues"] = partial(by_pu, cues=True)
    for name in args.model:
        from sentence_transformers import SentenceTransformer

        engines[name] = partial(by_embedding, SentenceTransformer(name))
    print("| Set | Engine |", " | ".join(MEASURES), "|\n|---|---|" + "--:|" * len(MEASURES))
    for set_name, archives in sets.items():
        archives = [archive for archive in archives if has_cues(archive) or not args.cues]
        for name, engine in engines.items() if archives else ():
            print(f"| {set_name} | {name} |", " | ".join(f"{x:.3f}" for x in score(engine, archives).values()), "|")


if __name__ == "__main__":
    main()
