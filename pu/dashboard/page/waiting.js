// What waits for the owner: proposals, doubts, follow-ups and open captures.
function proposalItem({ claim, displaced, stale }) {
  const side = (label, claims) => h("div", {},
    h("small", {}, t(label)),
    claims.length ? claims.map((one) => h("p.says", {}, valueOf(one), datesOf(one))) : quiet(t("no value")));
  const subject = h("p.says", {},
    entityLink(claim.entity_ids[0], claim.entity),
    fieldLabel(claim.field ?? t(claim.layer)),
    stale && tag(t("stale"), "rejected"));
  const arrow = h("span.arrow", { "aria-hidden": "true" }, "→");
  return h("article.claim.proposal", {},
    withActions(subject,
      actionButton(stale ? "Confirm anyway" : "Confirm", "confirm", claim.id, { kind: "primary", force: stale }),
      actionButton("Reject", "reject", claim.id)),
    h("div.change", {}, side("Old", displaced), arrow, side("New", [claim])),
    evidence(claim));
}

async function waitingView(query) {
  const agenda = await load("waiting", query);
  const sections = [
    section(t("Proposed changes"), agenda.proposals.items.map(proposalItem)),
    section(t("Open doubts"), agenda.flags.items.map((flag) => claimItem(flag, { named: true }))),
    section(t("Follow-ups"), agenda.followups.items.map((item) => followupItem(item))),
    section(t("Open captures"), agenda.open.items.map(hitItem)),
  ].filter(Boolean);
  return [
    heading(t("Waiting")),
    sections.length ? sections : quiet(t("Nothing is waiting.")),
    pager("waiting", query, Object.values(agenda).some((list) => list.more)),
  ];
}
