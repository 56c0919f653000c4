"""Score the capture gate, and time it and masking.

    python -m tests.bench.gate [SET_FOLDER...] [--misses]

A set folder holds one folder for each archive, with messages.jsonl in the plain import form and questions.jsonl
(`evidence` as message ids). The prompts in tests/fixtures/gate are always scored; `--misses` lists the wrong ones.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import timeit
from pathlib import Path

from pu.text.gate import judge
from pu.text.masking import mask

from .labelled import rows

CHECKOUT = Path(__file__).parents[2]
FIXTURES = CHECKOUT / "tests" / "fixtures" / "gate"
# Every pu command has loaded these before it reaches the gate.
COLD = """
import collections.abc, functools, sys, time, typing, pu.model.package_data, pu.text
start = time.perf_counter()
from pu.text.gate import judge
judge(sys.argv[1])
print(time.perf_counter() - start)
"""


def prompts(path):
    lines = path.read_text(encoding="utf-8").splitlines()
    return [line.replace("\\n", "\n") for line in lines if not line.startswith("#")]


def print_share(name, verb, flags):
    print(f"{name:28}{verb} {sum(flags):,} of {len(flags):,} ({sum(flags) / len(flags):.1%})")


def score_fixture(path, misses):
    skip = path.name.startswith("skip")
    verdicts = [(text, judge(text)) for text in prompts(path)]
    print_share(path.stem, "skipped" if skip else "kept", [(verdict.tier == "skip") == skip for _, verdict in verdicts])
    for text, verdict in verdicts:
        if misses and (verdict.tier == "skip") != skip:
            print(f"    {text!r}: {verdict.reasons[0]}")


def score_mixed(misses):
    """Technical talk must not carry off a personal sentence that stands beside it."""
    texts = [text for path in sorted(FIXTURES.glob("keep-*.txt")) for text in prompts(path)]
    kept = [judge(f"Refactor the parser and fix the failing test.\n{text}").tier != "skip" for text in texts]
    print_share("personal after technical", "kept", kept)
    for text, flag in zip(texts, kept, strict=True):
        if misses and not flag:
            print(f"    {text!r}")


def score_set(folder):
    evidence, own, masked = [], [], []
    for archive in sorted(path.parent for path in folder.glob("*/messages.jsonl")):
        wanted = {id for question in rows(archive / "questions.jsonl") for id in question["evidence"]}
        for message in rows(archive / "messages.jsonl"):
            masked.append(mask(message["text"]) != message["text"])
            if message.get("role") != "assistant":
                own.append(judge(message["text"]).tier != "skip")
                if message["id"] in wanted:
                    evidence.append(own[-1])
    if not own:
        sys.exit(f"{folder} holds no archive with a messages.jsonl.")
    print_share(f"{folder.name} evidence", "kept", evidence)
    print_share(f"{folder.name} user messages", "kept", own)
    print_share(f"{folder.name} all messages", "masked", masked)


def cold(text):
    """The least time that a new process takes to import the gate and judge the text, in seconds."""
    with tempfile.TemporaryDirectory() as cache:
        env = os.environ | {"PYTHONPYCACHEPREFIX": cache, "PYTHONDONTWRITEBYTECODE": ""}
        command = [sys.executable, "-c", COLD, text]
        return min(float(subprocess.check_output(command, cwd=CHECKOUT, env=env)) for _ in range(11))


def warm(function, text, number):
    return min(timeit.repeat(lambda: function(text), number=number, repeat=3)) / number


def time_both():
    short = "We had dinner by the river and walked home afterwards."
    log = "".join(f"12:00:{n % 60:02} INFO worker {n} finished request_id={n * 7919}\n" for n in range(20_000))
    print(f"import and judge, English   {cold('I think this test is flaky') * 1e3:.1f} ms")
    print(f"import and judge, Chinese   {cold('麻烦帮我改下这个函数') * 1e3:.1f} ms")
    print(f"judge, {len(log) / 1e6:.1f} MB of log        {warm(judge, log, 1) * 1e3:.0f} ms")
    print(f"mask, a short message       {warm(mask, short, 20_000) * 1e6:.1f} µs")
    print(f"mask, {len(log) / 1e6:.1f} MB of log         {warm(mask, log, 1) * 1e3:.0f} ms")
    for unit in ("password=", "password for ", "sk-", "://a:", "token "):
        print(f"mask, 1 MB of {unit!r:16}{warm(mask, unit * (10**6 // len(unit)), 1) * 1e3:.0f} ms")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="*", type=Path)
    parser.add_argument("--misses", action="store_true", help="list the fixtures' misses, and time nothing")
    args = parser.parse_args()
    for path in sorted(FIXTURES.glob("*.txt")):
        score_fixture(path, args.misses)
    score_mixed(args.misses)
    for folder in args.folders:
        score_set(folder)
    if not args.misses:
        time_both()


if __name__ == "__main__":
    main()
