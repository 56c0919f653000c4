"""A claim or a follow-up in one line."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from pu.cli.render.terminal import Page, Styled, clip, said, who

if TYPE_CHECKING:
    from pu.facts.claims.result import Claim, Quote
    from pu.facts.followups import Followup

HEADINGS = {
    "fact": "Statements",
    "evaluation": "Evaluations",
    "explanation": "Explanations",
    "hypothesis": "Hypotheses (guesses, not facts)",
    "unconfirmed": "Unconfirmed",
}
_COLOURS = {"APPLIED": "good", "PROPOSED": "warn", "REJECTED": "bad"}


def dates(claim: Claim) -> str:
    return ", ".join(filter(None, (claim.dates(), "inferred" * (claim.basis == "inferred"), claim.phase)))


def value(claim: Claim) -> str:
    return "(unset)" if claim.value is None else claim.value


def what(claim: Claim, *, entity: bool = True, labels: bool = True) -> str:
    """Such as "Mei · employer: Acme" or "Mei: plays cello". A heading may stand in for the kind and layer labels."""
    kind = {"ANNOTATE": "note", "FLAG": "doubt"}.get(claim.kind, "")
    layer = claim.layer if claim.layer != "fact" else ""
    subject = " · ".join(filter(None, (", ".join(claim.entities) * entity, claim.field, kind * labels, layer * labels)))
    return f"{subject}: {value(claim)}" if subject else value(claim)


def status(page: Page, claim: Claim) -> Styled:
    return page.style(claim.status, _COLOURS.get(claim.status, "dim"))


def doubts(page: Page, claim: Claim) -> Styled:
    return page.join(*(page.style(f"⚑ {flag.text} ({page.short(flag.id)})", "warn") for flag in claim.flags), gap="  ")


def quote(page: Page, found: Quote) -> Styled:
    if found.text is None:
        words = "(no words to show)"
    else:  # A paraphrase gets no quotation marks.
        words = clip(found.text, 240) if found.role == "derived" else f"“{clip(found.text, 240)}”"
    origin = f"{who(found.speaker, found.role)}, {said(found.at)}" + ", relayed by an agent" * found.relayed
    return page.join(words, page.style(f"{origin},", "dim"), page.id(found.capture), gap=" ")


def claim_row(page: Page, claim: Claim, *, entity: bool = True, labels: bool = True) -> tuple[str, str]:
    aside = f"about {page.short(claim.target)}" if claim.target else dates(claim)
    parts = (what(claim, entity=entity, labels=labels), page.style(aside, "dim"), doubts(page, claim))
    return page.id(claim.id), page.join(*parts, gap="  ")


def draw_claims(page: Page, heading: str, claims: Iterable[Claim], *, entity: bool = True) -> None:
    if rows := [claim_row(page, claim, entity=entity) for claim in claims]:
        page.heading(heading)
        page.table(rows, "  ")


def draw_followups(page: Page, followups: Iterable[Followup], indent: str = "") -> None:
    for item in followups:
        state = "closed" if item.status == "closed" else "overdue" * item.overdue
        snoozed = f"snoozed until {said(item.snoozed_until)}" if item.snoozed_until else ""
        every = "every " + item.every.removeprefix("1 ") + "s" * (item.every[:2] != "1 ") if item.every else ""
        extra = page.style(", ".join(filter(None, (*item.about, every, snoozed))), "dim")
        page.line(
            indent, page.join(page.id(item.id), said(item.due), item.text, page.style(state, "warn"), extra, gap="  ")
        )
        if item.source and item.context != item.text:
            page.line(indent, "    ", quote(page, item.source))
