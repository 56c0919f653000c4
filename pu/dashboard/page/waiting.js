// What waits for the owner: proposals, doubts, follow-ups and open captures; and what they have lately settled.
function proposalActions({ claim, displaced, stale }) {
  const confirm = { action: "confirm", id: claim.id, replacing: displaced.map((one) => one.id) };
  return [
    actionButton(stale ? "Confirm anyway" : "Confirm", confirm, "primary"),
    claimButton("Reject", "reject", claim),
  ];
}

const staleReason = () => h("p.stale", {}, t("What this would replace has changed since it was proposed."));

function oldAndNew({ claim, displaced }) {
  const side = (label, claims) => h("div", {},
    h("small", {}, t(label)),
    claims.length ? claims.map((one) => h("p.says", {}, valueOf(one), datesOf(one))) : quiet(t("no value")));
  const arrow = h("span.arrow", { "aria-hidden": "true" }, "→");
  return h("div.change", {}, side("Old", displaced), arrow, side("New", [claim]));
}

// `targets` are the claims that notes and doubts are on. `inField` leaves out whose field it is.
function proposalItem(proposal, { targets = [], inField = false } = {}) {
  const { claim, displaced, stale } = proposal;
  const subject = h("p.says", {},
    inField ? tag(t("proposed"), "proposed") : [entityLink(claim.entity_ids[0], claim.entity), kindLabel(claim)],
    stale && tag(t("stale"), "rejected"));
  const isChange = claim.kind === "PATCH" || displaced.length > 0;
  return h("article.claim.proposal", { "data-id": claim.id },
    withActions(subject, proposalActions(proposal)),
    stale && staleReason(),
    isChange ? oldAndNew(proposal) : h("p.says", {}, valueOf(claim), datesOf(claim)),
    targetLine(claim, targets),
    evidence(claim));
}

async function waitingView(query) {
  const { proposals, flags, followups, open, targets, resolved, closed } = await load("waiting", query);
  const doubtItem = (flag) => claimItem(flag, { named: true, targets });
  const sections = [
    section(t("Proposed changes"), proposals.items.map((proposal) => proposalItem(proposal, { targets }))),
    section(t("Open doubts"), flags.items.map(doubtItem)),
    section(t("Follow-ups"), followups.items.map((item) => followupItem(item))),
    section(t("Open captures"), open.items.map(hitItem)),
  ].filter(Boolean);
  return [
    heading(t("Waiting")),
    sections.length ? sections : h("section.panel", {}, quiet(t("Nothing is waiting."))),
    pager("waiting", query, [proposals, flags, followups, open].some((list) => list.more)),
    section(t("Lately settled"), resolved.map(doubtItem), closed.map((item) => followupItem(item))),
  ];
}
