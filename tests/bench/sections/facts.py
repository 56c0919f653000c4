"""Replaying one entity as claims pile up, and whole-process `pu set`, `assert` and `replay` against the floor."""

import os
import random
import shutil
import sys
from hashlib import sha256
from itertools import islice

from pu import Archive
from pu.model.time import When, utc
from pu.model.vocabulary import ME
from pu.store.draft import new_body
from pu.store.store import Store

from .. import corpus
from ..claims import FIELDS, OWNERS_FIELDS
from ..table import Cell, Row, duration, ratio
from ..workbench import interleaved, medians

SUBJECT, ITS_CLAIMS = "Mei Lin", 20


def _sentences(count, seed):
    return [" ".join(row["text"].split()[:10])[:80] for row in corpus.messages(count, seed)]


def _claims(size, seed):
    """Each claim's entity, field, words and date. A tenth are the owner's; other entities have about 20 each."""
    rng = random.Random(seed)
    syllables = [consonant + vowel for consonant in "bdghjklmnprstvwz" for vowel in "aeiou"]
    names = [" ".join("".join(rng.choices(syllables, k=n)) for n in (2, 3)).title() for _ in range(size // 20)]
    turns = {number: turn for turn, number in enumerate(sorted(rng.sample(range(size), ITS_CLAIMS)))}
    for number, text in enumerate(_sentences(size, f"claims {seed}")):
        name = SUBJECT if number in turns else "me" if rng.random() < 0.1 else rng.choice(names)
        turn, fields = turns.get(number, rng.randrange(1000)), OWNERS_FIELDS if name == "me" else FIELDS
        date = f"{rng.randrange(1990, 2024)}-{rng.randrange(1, 13):02}-01T00:00:00+00:00 month"
        yield name, None if turn % 2 else fields[turn // 2 % len(fields)], text, date if turn % 3 else None


def _add(draft, claims, known):
    """Write the records that `pu set --yes` and `pu assert` would, with the sources packed as an import packs them."""
    blob = draft.add_blob(b"".join(text.encode() for _, _, text, _ in claims))
    start, bodies, now = 0, [], When(utc(draft.view.now)).encode()
    for name, field, text, date in claims:
        if name not in known:
            bodies.append(new_body("entity", name=name))
            known[name] = bodies[-1]["id"]
        data, held = text.encode(), known.get((name, field))
        where = {"blob": blob, "start": start, "size": len(data), "sha256": sha256(data).hexdigest()}
        source = new_body("capture", **where, role="user", at=now)
        claim = new_body(
            "claim", kind="PATCH" if field else "ASSERT", status="PROPOSED" if held else "APPLIED",
            entities=[known[name]], field=field, value=text[:20] if field else text, displaces=held and [held],
            quotes=[{"capture": source["id"], "start": 0, "size": len(data)}], **{"since" if field else "on": date},
            said=now, layer="fact", source_layer="USER_DIRECT", confidence=1.0, salience=2,
        )  # fmt: skip
        bodies += [source, claim]
        if held:
            bodies.append(new_body("decision", target=claim["id"], action="confirm", by="owner"))
        if field:
            known[name, field] = claim["id"]
        start += len(data)
    draft.extend(bodies)


def _build(home, size, seed):
    store, claims, known = Store(str(home), lambda notice: None, 30), _claims(size, seed), {"me": ME}
    while some := list(islice(claims, 2000)):
        store.write(lambda draft: _add(draft, some, known), checked=True)


def _archive(bench, size):
    home = bench.keep(f"claims-{size}", lambda path: _build(path, size, bench.seed))
    found = len(Archive(home).history(SUBJECT))
    if found != ITS_CLAIMS:
        sys.exit(f"{SUBJECT} has {found} claims in {home}, not {ITS_CLAIMS}.")
    return home


def measure(bench):
    sizes = bench.sizes
    homes = {size: _archive(bench, size) for size in sizes}
    warm = {size: lambda n, home=home: Archive(home).replay(SUBJECT) for size, home in homes.items()}
    took = medians(interleaved(warm, 10 * bench.runs))
    cells = [duration(took[sizes[0]]), *(ratio(took[size], took[sizes[0]], 1.5) for size in sizes[1:])]
    yield Row("Claims in the archive, in place of messages", [Cell(f"{size:,}") for size in sizes])
    yield Row("Warm `Archive.replay` of 20 claims ÷ its time at the smallest size", cells, "1.5×")

    texts = _sentences(bench.runs + 2, f"notes {bench.seed}")
    commands = {
        "`pu replay ENTITY`": lambda n: ["replay", SUBJECT],
        "`pu set` on a new entity": lambda n: ["set", f"Mara Novak{n + 2}", "city", "Oslo", "--since", "2024-03"],
        "`pu set me`, a change": lambda n: ["set", "me", FIELDS[n % len(FIELDS)], f"value {n}", "--yes"],
        "`pu assert me`": lambda n: ["assert", "me", texts[n]],
    }
    jobs = {"floor": lambda n: bench.run(bench.floor)}
    for size in sizes:
        home = shutil.copytree(homes[size], bench.new_folder() / "archive")
        for name, command in commands.items():
            jobs[name, size] = lambda n, home=home, command=command: bench.run(bench.pu(home, *command(n)))
    os.sync()  # Or the first timed write would pay for flushing the copies.
    took = medians(interleaved(jobs, bench.runs))
    for name in commands:
        yield Row(f"{name} ÷ floor", [ratio(took[name, size], took["floor"], 2.5) for size in sizes], "2.5×")
