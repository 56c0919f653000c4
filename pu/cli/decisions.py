"""Asking the person about a proposal, and reporting what was decided."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING

from pu.cli.console import Console
from pu.cli.render import one_line
from pu.cli.render.terminal import Page
from pu.model.errors import PuError
from pu.model.records import jsonable

if TYPE_CHECKING:
    from pu.facts.claims.proposals import Decided, Proposal

_REVERTED_NOUNS = {"step": "follow-up's last step", "trait": "change of type or privacy", "field": "field alias"}
_ANSWERS = {
    "y": "yes",
    "yes": "yes",
    "n": "no",
    "no": "no",
    "b": "both",
    "both": "both",
    "": "skip",
    "s": "skip",
    "skip": "skip",
    "q": "quit",
    "quit": "quit",
}


def draw_proposal(page: Page, proposal: Proposal) -> None:
    claim = proposal.claim
    source = page.style(f"{claim.source_layer}, confidence {claim.confidence:g}", "dim")
    subject = page.style(" · ".join(filter(None, (claim.entity, claim.field))), "bold")
    stale = page.style("stale" if proposal.stale else "", "bad")
    page.line(page.join(page.id(claim.id), subject, source, stale, gap="  "))
    rows = [
        ("old", page.join(one_line.value(old), page.style(one_line.dates(old), "dim"), gap="  "))
        for old in proposal.displaced
    ]
    new = one_line.value(claim) if claim.kind == "PATCH" else one_line.what(claim, entity=False)
    rows.append(("new", page.join(page.style(new, "good"), page.style(one_line.dates(claim), "dim"), gap="  ")))
    rows += [("quote", one_line.quote(page, quote)) for quote in claim.quotes]
    if claim.flags:
        rows.append(("doubt", one_line.doubts(page, claim)))
    page.table(((page.style(name, "dim"), text) for name, text in rows), "  ")


def ask_about_proposal(console: Console, proposal: Proposal, ways_out: str) -> tuple[str, Decided | None]:
    """Show a proposal, and confirm or reject it as the person says. The archive is not locked while they think.

    `ways_out` ends the list of choices. Returns their answer, which is "yes", "no", "both", "skip" or "quit", and the
    decision if one was made.
    """
    sys.stdout.flush()
    sys.stderr.write(console.render(lambda page: draw_proposal(page, proposal)))
    if proposal.can_keep_both:
        answer = _read_answer(f"Apply it? [y]es to replace, [n]o, keep [b]oth, {ways_out}: ", _ANSWERS)
    else:
        answers = {typed: meaning for typed, meaning in _ANSWERS.items() if meaning != "both"}
        answer = _read_answer(f"Apply it? [y]es, [n]o, {ways_out}: ", answers)
    try:
        if answer == "both":
            return answer, console.archive.confirm(proposal.id, keep_both=True)
        if answer == "yes":  # If it is stale, the person has just seen what it would displace now.
            return answer, console.archive.confirm(proposal.id, force=proposal.stale)
        if answer == "no":
            return answer, console.archive.reject(proposal.id)
    except PuError as error:
        if error.code not in ("stale", "expired", "already-decided"):
            raise
        console.remark(str(error))  # The proposal's state changed while the person was thinking.
        return "skip", None
    return answer, None


def _read_answer(prompt: str, answers: dict[str, str]) -> str:
    """Prompt until one of the known answers is typed. The end of input counts as "quit"."""
    while True:
        try:
            sys.stderr.write(prompt)
            sys.stderr.flush()
            line = sys.stdin.buffer.readline()
        except KeyboardInterrupt:
            raise KeyboardInterrupt("The proposal is kept, and waits in `pu pending`.") from None
        if not line.endswith(b"\n"):  # Ctrl-D leaves the cursor after the prompt.
            sys.stderr.write("\n")
        if not line:
            return "quit"
        if answer := answers.get(line.decode(errors="replace").strip().lower()):
            return answer


def _draw_decided(page: Page, decided: Decided) -> None:
    same = page.style("" if decided.changed else "(it was already)", "dim")
    if claim := decided.claim:
        state = page.style("RESOLVED", "good") if claim.reason == "resolved" else one_line.status(page, claim)
        page.line(page.join(state, *one_line.claim_row(page, claim), same, gap="  "))
        if claim.kind == "PATCH" and not claim.current:
            page.line("  now: ", one_line.value(decided.current) if decided.current else "no value")
    else:
        outcome = "is back" if decided.status == "APPLIED" else "is reverted"
        page.line(page.id(decided.id), f"  The {_REVERTED_NOUNS.get(decided.type, decided.type)} {outcome}.")


def report_decisions(console: Console, results: list[Decided]) -> None:
    def draw(page: Page) -> None:
        for decided in results:
            _draw_decided(page, decided)

    # The JSON has the first result's keys at its top, for a script that decides one at a time.
    console.wrote(jsonable(results[0]) | {"results": results}, [decided.id for decided in results], draw)
    for remark in (remark for decided in results for remark in decided.remarks):
        console.remark(remark)
