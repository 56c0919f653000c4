// Each view takes its address's query and gives the nodes to show.
const heading = (title, ...more) => h("div.title", {}, h("h1", {}, title), more);
const figure = (label, value, view) => h(view ? "a.figure" : "div.figure", { href: view && address(view) }, h("small", {}, t(label)), h("strong", {}, value));
const healthTag = (status) => tag(t(status), { clean: "applied", warnings: "proposed", failed: "rejected" }[status]);

// Asks until the checks have finished, or `node` has left the page.
async function whenChecked(node, query, draw) {
  for (let again = query.again; ; again = "") {
    const found = await ask("checks", { page: query.page, again }).catch((error) => ({ failure: error.message }));
    if (!found.running) return node.replaceChildren(...(found.failure ? [found.failure] : draw(found)));
    await new Promise((resume) => setTimeout(resume, 400));
    if (!node.isConnected) return undefined;
  }
}

async function overviewView() {
  const { status, activity, waiting, due, entities } = await ask("overview");
  const health = h("span", {}, t("Checking…"));
  whenChecked(health, {}, (found) => [healthTag(found.validation.status)]);
  const counts = [["Proposed changes", waiting.proposals], ["Open doubts", waiting.flags], ["Open captures", waiting.open]].filter(([, number]) => number);
  return [
    heading(t("Overview"), quiet(status.home)),
    h("div.figures", {},
      figure("Captures", count(status.captures), "captures"), figure("Entities", count(activity.entities), "entities"),
      figure("Claims", count(activity.claims), "timeline"), figure("On disk", bytes(Object.values(status.bytes).reduce((a, b) => a + b, 0))),
      figure("Health", health, "checks"), figure("Last snapshot", status.last_snapshot ? day(status.last_snapshot.created) : t("None yet"))),
    section(t("Activity"), activity.periods.length > 0 && activityChart(activity.periods), activity.undated > 0 && quiet(t("{0} undated", count(activity.undated)))),
    h("div.halves", {},
      section(t("Waiting for you"),
        counts.map(([label, number]) => h("a.line", { href: address("waiting") }, t(label), tag(count(number), "proposed"))),
        due.map((item) => followupItem(item)), !counts.length && !due.length && quiet(t("Nothing is waiting."))),
      section(t("Main entities"), entities.length > 0 && h("div.tiles", {}, entities.map(entityTile)))),
  ];
}

function searchForm(view, label, value) {
  const box = h("input", { type: "search", name: "q", value, placeholder: t(label), "aria-label": t(label), autocomplete: "off" });
  const onsubmit = (event) => { event.preventDefault(); location.hash = address(view, { q: box.value.trim() }); };
  return h("form", { role: "search", onsubmit }, box);
}

async function entitiesView(query) {
  const { items, more } = await ask("entities", query);
  return [heading(t("Entities"), searchForm("entities", "Find by name", query.q)),
    items.length ? h("div.tiles.loose", {}, items.map(entityTile)) : quiet(t("Nothing here.")), pager("entities", query, more)];
}

function proposalItem({ claim, displaced, stale }) {
  const side = (label, ...claims) => h("div", {}, h("small", {}, t(label)),
    claims.length ? claims.map((one) => h("p.says", {}, h("span.value", {}, one.value ?? t("(unset)")), h("span.when", {}, dates(one)))) : quiet(t("no value")));
  return h("article.claim.proposal", {},
    h("div.row", {},
      h("p.says", {}, entityLink(claim.entity_ids[0], claim.entity), h("span.label", {}, claim.field ?? t(claim.layer)), stale && tag(t("stale"), "rejected")),
      h("div.actions", {}, button(stale ? "Confirm anyway" : "Confirm", "confirm", claim.id, { kind: "primary", force: stale }), button("Reject", "reject", claim.id))),
    h("div.change", {}, side("Old", ...displaced), h("span.arrow", { "aria-hidden": "true" }, "→"), side("New", claim)),
    evidence(claim));
}

async function waitingView(query) {
  const { proposals, flags, followups } = await ask("waiting", query);
  const sections = [
    section(t("Proposed changes"), proposals.items.map(proposalItem)),
    section(t("Open doubts"), flags.items.map((flag) => claimItem(flag, { named: true }))),
    section(t("Follow-ups"), followups.items.map((item) => followupItem(item))),
  ].filter(Boolean);
  return [heading(t("Waiting")), sections.length ? sections : quiet(t("Nothing is waiting.")), pager("waiting", query, proposals.more || flags.more || followups.more)];
}

function eventItem(event, earlier) {
  const { claim } = event;
  const date = event.date && (event.precision === "approximate" ? "~" : "") + day(event.date);
  const [quote] = claim.quotes;
  return [
    event.phase && event.phase !== earlier?.phase && h("li.phase", {}, event.phase),
    h(`li.event.${event.precision}`, {},
      h("div.date", {}, date, date && h("small", {}, t(event.precision), event.basis === "inferred" && " · " + t("inferred"))),
      h("div", {},
        h("p.says", {}, claim.field && h("span.label", {}, claim.field), h("span.value", {}, claim.value ?? t("(unset)"))),
        h("p.chips", {}, claim.entity_ids.map((id, place) => h("span.chip", {}, entityLink(id, claim.entities[place]))),
          quote && link("source", { id: quote.capture, claim: claim.id }, t("Source"))),
        claim.flags.map((flag) => h("p.doubt", {}, flag.text)))),
  ];
}

async function timelineView(query) {
  const layer = query.layer ?? "fact";
  const { dated, undated } = await ask("timeline", { layer, page: query.page });
  const phased = (items, place) => items.slice(0, place).findLast((event) => event.phase);
  const list = ({ items }) => items.length > 0 && h("ol.events", {}, items.map((event, place) => eventItem(event, phased(items, place))));
  const choices = Object.keys(LAYERS).map((name) => h("a", { href: address("timeline", { layer: name }), "aria-current": name === layer && "true" }, t(name)));
  return [heading(t("Timeline"), h("nav.choice", {}, choices)), section(t(LAYERS[layer]), list(dated)), section(t("Undated"), list(undated)),
    !dated.items.length && !undated.items.length && quiet(t("Nothing here.")), pager("timeline", query, dated.more || undated.more)];
}

async function cardView(query) {
  const card = await ask("card", cardQuery(query.a, query.b));
  const [a, b] = card.entities;
  const joined = card.links.map((one) => (one.outward ? [a, b] : [b, a]).map((entity) => entityName(entity.name)).join(one.label ? ` → ${one.label} → ` : " — "));
  const lines = [...joined, ...Object.entries(card.shared).map(([field, value]) => `${field}: ${value}`), card.common.length > 0 && `${t("Both linked to")}: ${card.common.join(", ")}`];
  return [
    heading([entityLink(a.id, a.name), " · ", entityLink(b.id, b.name)]),
    section(t("What they share"), lines.filter(Boolean).map((line) => h("p.says", {}, line))),
    layers(card.claims), section(t("Follow-ups"), card.followups.map((item) => followupItem(item))), section(t("Captures"), card.captures.map(hitItem)),
  ];
}

function attachment(capture) {
  const source = fileAddress(capture.id);
  const picture = source && capture.media.startsWith("image/") && h("img", { src: source, alt: capture.name ?? "", onerror: (event) => event.target.remove() });
  return h("figure.attachment", {}, picture,
    h("figcaption", {}, link("source", { id: capture.id }, capture.name), ` · ${bytes(capture.size)}`, !HELD && [" · ", h("a", { href: source, download: true }, t("Save the file"))]));
}

async function sourceView(query) {
  const { capture, parts, cut, claim, claims, related, turns } = await ask("source", query);
  const other = (id) => id && link("source", { id }, id.slice(0, 8));
  const about = [["Said", moment(capture.at)], ["Recorded", moment(capture.recorded)], ["Session", capture.session], ["Corrects", other(capture.corrects)],
    ["Derived from", other(capture.derived_from)], ["Attached to", other(capture.attached_to)], ["Corrected by", related.corrects.map((one) => other(one.id))[0]],
    ["Paraphrases", related.derived_from.map((one) => other(one.id))[0]], ["SHA-256", h("code", {}, capture.sha256)]].filter(([, value]) => value);
  const marks = [capture.private && "private", capture.masked && "masked", capture.via === "agent" && "relayed by an agent"].filter(Boolean);
  return [
    heading(t("Source"), quiet(`${speaker(capture)} · ${capture.id.slice(0, 8)}`, marks.map((mark) => tag(t(mark))))),
    h("section.panel", {},
      capture.media ? attachment(capture) : h("div.verbatim", {}, parts.map((part) => (part.marked ? h("mark", {}, part.text) : part.text))),
      capture.damaged && h("p.doubt", {}, t("These words are damaged, and are not shown.")), cut && quiet(t("Only part of this long text is shown.")),
      related.attached_to.map(attachment), h("dl", {}, about.map(([label, value]) => [h("dt", {}, t(label)), h("dd", {}, value)]))),
    Object.entries(LAYERS).map(([layer, title]) => section(layer === "fact" ? t("What rests on it") : t(title),
      [claim, ...claims.filter((one) => one.id !== claim?.id)].filter((one) => one?.layer === layer).map((one) => claimItem(one, { named: true })))),
    section(t("Around it"), turns.map(hitItem)),
  ];
}

async function capturesView(query) {
  const { items, more } = await ask("captures", query);
  return [heading(t("Captures")), h("section.panel", {}, items.map(hitItem)), pager("captures", query, more)];
}

async function askView(query) {
  if (!query.q) return [heading(t("Ask"), searchForm("ask", "Ask your memory", ""))];
  const { facts, hits, associations } = await ask("ask", query);
  const factItem = (fact) => h("article.claim", {},
    h("p.says", {}, link("entity", { id: fact.entity }, entityName(fact.entity)), fact.field && h("span.label", {}, fact.field), h("span.value", {}, fact.value), h("span.when", {}, fact.when)),
    fact.flags.map((flag) => h("p.doubt", {}, flag)), fact.source && h("a.quote", { href: address("source", { id: fact.source, claim: fact.id }) }, h("q", {}, fact.quote)));
  const associationItem = (one) => h(one.type === "capture" ? "a.hit" : "div.hit", { href: one.type === "capture" && address("source", { id: one.id }) },
    h("span.path", {}, one.path.slice(0, -1).map((step) => h("span.chip", {}, step))), h("span.words", {}, one.text));
  return [
    heading(query.q), HELD && quiet(t("This copy searches only for the exact words, in the captures that it holds.")),
    !facts.length && !hits.length && quiet(t("No words matched, which does not mean that it never happened.")),
    section(t("Facts"), facts.map(factItem)), section(t("What was said"), hits.map(hitItem)),
    section(t("Associations: candidates, not answers"), associations.map(associationItem)),
  ];
}

async function checksView(query) {
  const body = h("div", {}, quiet(t("Checking…")));
  const findingItem = (one) => h("article.claim", {},
    h("p.says", {}, tag(one.code, one.severity === "error" ? "rejected" : "proposed"), h("span.when", {}, one.location)), h("p", {}, one.message), h("code.fix", {}, one.fix));
  const report = (title, { status, findings }) => section([t(title), " ", healthTag(status)], findings.items.length ? findings.items.map(findingItem) : quiet(t("No findings.")));
  const draw = ({ validation, review }) => [report("Validation", validation), report("Review", review), pager("checks", query, validation.findings.more || review.findings.more) ?? ""];
  whenChecked(body, query, draw);
  const onclick = () => { body.replaceChildren(quiet(t("Checking…"))); whenChecked(body, { again: "1" }, draw); };
  return [heading(t("Checks"), !HELD && h("button.plain", { type: "button", onclick }, t("Check again"))), body];
}
