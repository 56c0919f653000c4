// The reports of validate and review, which arrive while the server is still making them.
const HEALTH = { clean: "applied", warnings: "proposed", failed: "rejected" };
const healthTag = (status) => tag(t(status), HEALTH[status]);
const checking = () => h("span.quiet", {}, t("Checking…"));

// Redraws `node` as each check finishes, until all have finished or the node is no longer on the page.
async function pollChecks(node, query, draw) {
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

function findingItem({ code, severity, location, message, fix }) {
  return h("article.claim", {},
    h("p.says", {}, tag(code, severity === "error" ? "rejected" : "proposed"), h("span.when", {}, location)),
    h("p", {}, message),
    h("code.fix", {}, fix));
}

function reportSection(title, report) {
  if (!report) return section(t(title), checking());
  const { status, findings, checked } = report;
  const counts = Object.entries(checked).map(([kind, number]) => `${t(kind)} ${formatCount(number)}`);
  return section([t(title), " ", healthTag(status)],
    findings.items.length ? findings.items.map(findingItem) : h("p", {}, t("No findings.")),
    h("p.meta", {}, t("Checked: {0}", joinWithDots(...counts))));
}

async function checksView(query) {
  const body = h("div", { "aria-live": "polite" });
  const draw = ({ failure, validation, review }) => (failure ? h("section.panel", { role: "alert" }, failure) : [
    reportSection("Validation", validation),
    reportSection("Review", review),
    pager("checks", query, validation?.findings.more || review?.findings.more),
  ]);
  pollChecks(body, query, draw);
  const onclick = () => pollChecks(body, { ...query, again: "1" }, draw);
  return [heading(t("Checks"), !EXPORTED && h("button.plain", { type: "button", onclick }, t("Check again"))), body];
}
