// The first view: the archive's figures, its activity, what is waiting, and the main entities.
function figure(label, value, view) {
  const parts = [h("small", {}, t(label)), h("strong", {}, value)];
  return view ? h("a.figure", { href: address(view) }, parts) : h("div.figure", {}, parts);
}

function overviewFigures(activity) {
  const [size, snapshot] = [h("span", {}, "…"), h("span", {}, "…")];
  load("status").then((status) => {
    size.textContent = formatBytes(status.size);
    snapshot.replaceChildren(...snapshotFigure(status));
  }, (error) => toast(error.message));
  return h("div.figures", {},
    figure("Captures", formatCount(activity.captures), "journal"),
    figure("Entities", formatCount(activity.entities), "entities"),
    figure("Claims", formatCount(activity.claims), "timeline"),
    figure("On disk", size),
    figure("Health", healthFigure(), "checks"),
    figure("Last snapshot", snapshot, "checks"));
}

function backlogSection({ proposals, flags, open, due, first_due: firstDue }) {
  const counts = { "Proposed changes": proposals, "Open doubts": flags, "Open captures": open, "Follow-ups due": due };
  const lines = Object.entries(counts).filter(([, number]) => number).map(([label, number]) => (
    h("a.line", { href: address("waiting") }, t(label), tag(formatCount(number), "proposed"))));
  return section(t("Waiting for you"),
    lines.length ? lines : quiet(t("Nothing is waiting.")),
    firstDue.map((item) => followupItem(item)));
}

async function overviewView() {
  const [{ activity, backlog, entities }, calendar] = await Promise.all([load("overview"), load("calendar")]);
  return [
    heading(t("Overview")),
    captureBox(),
    overviewFigures(activity),
    section(t("Activity"), wholeCalendar(calendar)),
    h("div.halves", {},
      backlogSection(backlog),
      section(t("Main entities"), entities.length > 0 && h("div.tiles", {}, entities.map(entityTile)))),
  ];
}
