// A claim or a follow-up, with the words that it rests on and what the owner may do about it.
const LAYERS = {
  fact: "Statements",
  evaluation: "Evaluations",
  explanation: "Explanations",
  hypothesis: "Hypotheses: guesses, not facts",
  unconfirmed: "Unconfirmed",
};
const DECISIONS = {
  confirm: "confirmed", reject: "rejected", revert: "reverted",
  restore: "brought back", resolve: "resolved", withdraw: "withdrawn",
};
const QUOTES_SHOWN = 4;

const fieldLabel = (text) => text && h("span.label", {}, text);
const valueOf = (claim) => h("span.value", {}, claim.value ?? t("(unset)"));
const doubt = (text) => h("p.doubt", {}, text);

function entityChips(claim) {
  return claim.entity_ids.map((id, place) => h("span.chip", {}, entityLink(id, claim.entities[place])));
}

function datesOf(claim) {
  const roughly = claim.precision === "approximate" ? "~" : "";
  let start = null;
  if (claim.on) start = roughly + formatDay(claim.on);
  else if (claim.since) start = t("since {0}", roughly + formatDay(claim.since));
  else if (claim.kind === "PATCH") start = t("as of {0}", formatDay(claim.said ?? claim.recorded));
  const end = claim.until && t("until {0}", formatDay(claim.until));
  return h("span.when", {}, joinWithDots(start, end, claim.basis === "inferred" && t("inferred")));
}

// A paraphrase is nobody's words, so it gets no quotation marks.
function quoteLink(quote, claimId) {
  const isVerbatim = quote.text !== null && quote.role !== "derived";
  const words = quote.text === null ? t("attachment") : clipped(quote.text, 240);
  return h("a.quote", { href: address("source", { id: quote.capture, claim: claimId }) },
    quote.damaged ? damagedTag() : h(isVerbatim ? "q" : "span", {}, words),
    " ",
    h("small", {}, joinWithDots(speaker(quote), formatDay(quote.at), quote.relayed && t("relayed by an agent"))));
}

function decisionText({ action, by, recorded, reason }) {
  const done = `${t(DECISIONS[action] ?? action)} ${formatDay(recorded)}${by === "owner" ? "" : ` (${by})`}`;
  return reason ? `${done}: ${reason}` : done;
}

function evidence(claim) {
  const links = claim.quotes.map((quote) => quoteLink(quote, claim.id));
  const rest = links.slice(QUOTES_SHOWN);
  return [
    links.slice(0, QUOTES_SHOWN),
    rest.length > 0 && h("details", {}, h("summary", {}, t("{0} more", rest.length)), rest),
    h("p.meta", {},
      h("span", {},
        joinWithDots(claim.source_layer, t("confidence {0}", claim.confidence), claim.private && t("private"))),
      claim.decisions.map((decision) => h("span", {}, decisionText(decision))),
      claim.against.map((id) => link("source", { id }, t("Counter-evidence")))),
  ];
}

function claimActions(claim) {
  const { id, status, reason } = claim;
  if (status === "PROPOSED") {
    return [actionButton("Confirm", "confirm", id, { kind: "primary" }), actionButton("Reject", "reject", id)];
  }
  if (["reverted", "resolved"].includes(reason)) return actionButton("Bring back", "revert", id, { kind: "subtle" });
  if (claim.kind === "FLAG" && claim.current) return actionButton("Resolve", "resolve", id);
  const wasApplied = status !== "REJECTED" && (status !== "EXPIRED" || claim.until);
  return wasApplied && actionButton("Revert", "revert", id, { kind: "subtle" });
}

// `named` adds the entities that the claim is about. `inField` leaves out the field's name and doubts, which
// `fieldItem` shows already. `readOnly` leaves out the buttons, for a view of the past.
function claimItem(claim, { named = false, inField = false, readOnly = false } = {}) {
  const status = claim.status.toLowerCase();
  const says = h("p.says", {},
    !inField && fieldLabel(claim.field),
    valueOf(claim),
    status !== "applied" && tag(t(status), status),
    datesOf(claim));
  return h(`article.claim.${status}`, {},
    withActions(says, !readOnly && claimActions(claim)),
    (named || claim.entity_ids.length > 1) && h("p.chips", {}, entityChips(claim)),
    !inField && claim.flags.map((flag) => doubt(flag.text)),
    evidence(claim));
}

// One panel for each layer, so that a guess never stands among facts.
function layerSections(claimsOf, options, titles = LAYERS) {
  return Object.entries(titles).map(([layer, title]) => {
    const panel = section(t(title), claimsOf(layer).map((claim) => claimItem(claim, options)));
    panel?.classList.add("layer-" + layer);
    return panel;
  });
}

function followupItem(item, { readOnly = false } = {}) {
  const says = h("p.says", {},
    h("span.value", {}, item.text),
    item.overdue && tag(t("overdue"), "rejected"),
    h("span.when", {}, t("due {0}", formatDay(item.due))));
  return h("article.claim.followup", {},
    withActions(says, !readOnly && actionButton("Done", "close", item.id)),
    item.source && item.context !== item.text && quoteLink(item.source));
}
