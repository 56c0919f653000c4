// The views that say how the archive is doing: the overview, what waits for the owner, and the checks.
const HEALTH = { clean: "applied", warnings: "proposed", failed: "rejected" };
const healthTag = (status) => tag(t(status), HEALTH[status]);

function figure(label, value, view) {
  const parts = [h("small", {}, t(label)), h("strong", {}, value)];
  return view ? h("a.figure", { href: address(view) }, parts) : h("div.figure", {}, parts);
}

const checking = () => h("span.quiet", {}, t("Checking…"));

// Fills `node` as each check finishes, until all have or it has left the page.
async function followChecks(node, query, draw) {
  const poll = (again) => load("checks", { page: query.page, again }).catch((error) => ({ failure: error.message }));
  let shown;
  const update = (found) => {
    if (shown !== Object.keys(found).join()) node.replaceChildren(h("div", {}, draw(found)));
    shown = Object.keys(found).join();
    return found.running;
  };
  update({ running: true });
  for (let pause = 100, again = query.again; update(await poll(again)); again = "") {
    await new Promise((resume) => setTimeout(resume, pause));
    if (!node.isConnected) return;
    pause = Math.min(pause * 1.3, 1000);
  }
}

function overviewFigures(activity) {
  const [health, size, snapshot] = [h("span"), h("span", {}, "…"), h("span", {}, "…")];
  followChecks(health, {}, ({ validation, failure }) => (
    validation || failure ? healthTag(validation?.status ?? "failed") : checking()));
  load("status").then((status) => {
    size.textContent = bytes(status.size);
    snapshot.textContent = status.last_snapshot ? day(status.last_snapshot) : t("None yet");
  }, (error) => toast(error.message));
  return h("div.figures", {},
    figure("Captures", count(activity.captures), "captures"),
    figure("Entities", count(activity.entities), "entities"),
    figure("Claims", count(activity.claims), "timeline"),
    figure("On disk", size),
    figure("Health", health, "checks"),
    figure("Last snapshot", snapshot));
}

function backlogSection({ proposals, flags, open, due, first_due: firstDue }) {
  const counts = { "Proposed changes": proposals, "Open doubts": flags, "Open captures": open, "Follow-ups due": due };
  const lines = Object.entries(counts).filter(([, number]) => number).map(([label, number]) => (
    h("a.line", { href: address("waiting") }, t(label), tag(count(number), "proposed"))));
  return section(t("Waiting for you"),
    lines.length ? lines : quiet(t("Nothing is waiting.")),
    firstDue.map((item) => followupItem(item)));
}

async function overviewView() {
  const { activity, backlog, entities } = await load("overview");
  return [
    heading(t("Overview")),
    overviewFigures(activity),
    section(t("Activity"),
      activity.periods.length > 0 && activityChart(activity.periods),
      activity.undated > 0 && quiet(t("{0} undated", count(activity.undated)))),
    h("div.halves", {},
      backlogSection(backlog),
      section(t("Main entities"), entities.length > 0 && h("div.tiles", {}, entities.map(entityTile)))),
  ];
}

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

function findingItem({ code, severity, location, message, fix }) {
  return h("article.claim", {},
    h("p.says", {}, tag(code, severity === "error" ? "rejected" : "proposed"), h("span.when", {}, location)),
    h("p", {}, message),
    h("code.fix", {}, fix));
}

function reportSection(title, report) {
  if (!report) return section(t(title), checking());
  const { status, findings, checked } = report;
  const counts = Object.entries(checked).map(([kind, number]) => `${t(kind)} ${count(number)}`);
  return section([t(title), " ", healthTag(status)],
    findings.items.length ? findings.items.map(findingItem) : h("p", {}, t("No findings.")),
    h("p.meta", {}, t("Checked: {0}", dotted(...counts))));
}

async function checksView(query) {
  const body = h("div", { "aria-live": "polite" });
  const draw = ({ failure, validation, review }) => (failure ? h("section.panel", { role: "alert" }, failure) : [
    reportSection("Validation", validation),
    reportSection("Review", review),
    pager("checks", query, validation?.findings.more || review?.findings.more),
  ]);
  followChecks(body, query, draw);
  const onclick = () => followChecks(body, { ...query, again: "1" }, draw);
  return [heading(t("Checks"), !HELD && h("button.plain", { type: "button", onclick }, t("Check again"))), body];
}
