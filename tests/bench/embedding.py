"""Recall@10 of plain vector search with an embedding model, as a yardstick for pu's own.

    pip install -e '.[embedding]'
    python3 -m tests.bench.embedding MODEL SET_FOLDER...

MODEL is a sentence-transformers model, by name or folder. The folders are as for `tests.bench.fit`. Each message is
one vector, of its date, speaker and text as far as the model reads. The ten nearest by cosine are the hits.
"""

import argparse
from pathlib import Path
from statistics import fmean

from .labelled import rows


def shares(model, archive):
    """For each question, the share of its evidence that is among the hits."""
    messages, questions = rows(archive / "messages.jsonl"), rows(archive / "questions.jsonl")
    texts = [f"{message['at'][:10]} {message['speaker']}: {message['text']}" for message in messages]
    stored = model.encode(texts, normalize_embeddings=True)
    asked = model.encode([question["question"] for question in questions], normalize_embeddings=True)
    for question, cosines in zip(questions, asked @ stored.T, strict=True):
        hits = {messages[place]["id"] for place in (-cosines).argsort(kind="stable")[:10]}
        yield len(hits & set(question["evidence"])) / len(question["evidence"])


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("model")
    parser.add_argument("sets", nargs="+", type=Path)
    args = parser.parse_args()
    archives = {folder: sorted(path.parent for path in folder.glob("*/questions.jsonl")) for folder in args.sets}
    for folder in (folder for folder, found in archives.items() if not found):
        parser.error(f"no folder in {folder} has a questions.jsonl")

    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(args.model)
    print(f"{args.model}, reading {model.max_seq_length} tokens of each message")
    for folder, found in archives.items():
        scores = [share for archive in found for share in shares(model, archive)]
        print(f"{folder.name}: recall@10 {fmean(scores):.3f} over {len(scores)} questions", flush=True)


if __name__ == "__main__":
    main()
