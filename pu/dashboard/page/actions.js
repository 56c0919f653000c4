// Buttons that decide something, and the report of what came of it.
// Each names the state that the page showed, so that on an out-of-date page it changes nothing unseen.
const OUTCOMES = {
  confirm: "Confirmed.", reject: "Rejected.", revert: "Reverted.", restore: "Brought back.", resolve: "Resolved.",
  close: "Marked as done.", stop: "It will not repeat.", reopen: "It is open again.",
};
const OPPOSITES = { confirm: "revert", revert: "restore", restore: "revert", resolve: "restore" };

// While an asynchronous `onPress` runs, the button cannot be pressed again.
function button(label, onPress, { kind = "plain", ...attributes } = {}) {
  const onclick = async ({ currentTarget: pressed, detail: clicks }) => {
    // The second half of a double click would fall on whatever has taken this button's place.
    if (clicks > 1 || pressed.ariaDisabled === "true") return;
    pressed.ariaDisabled = "true";
    try {
      await onPress(pressed);
    } finally {
      pressed.ariaDisabled = null;
    }
  };
  return h(`button.${kind}`, { type: "button", onclick, ...attributes }, t(label));
}

// `request` is what Archive.act takes: the action, the id, and `seen` or `replacing`.
function actionButton(label, request, kind = "plain") {
  return !EXPORTED && button(label, (pressed) => decide(request, pressed), { kind, "data-action": request.action });
}

const claimButton = (label, action, { id, status }, kind) => actionButton(label, { action, id, seen: status }, kind);
const followupButton = (label, action, { id, revision }, kind) => (
  actionButton(label, { action, id, seen: revision }, kind));

async function decide(request, pressed) {
  const [place, shownAt] = [placeOf(pressed), location.hash];
  const acted = await act("act", request).catch((error) => ({ error }));
  if (location.hash !== shownAt) return;
  // With no server, drawing the view again would only take away what it shows.
  if (acted.error?.code === "stopped") main.querySelector(".report")?.remove();
  else await render({ stay: true, focus: null });
  const report = acted.error ? failureReport(acted.error) : outcomeReport(request, acted);
  showReport(report, place);
}

const reportBox = (kind, ...children) => h(`div.report.${kind}`, { role: "status" }, children);
const failureReport = (error) => reportBox("refused", h("p", {}, error.message));

function outcomeReport({ action }, acted) {
  const { outcome, claim, proposal, followup } = acted;
  if (outcome === "out-of-date") {
    const now = followup ? followupItem(followup) : proposal ? proposalItem(proposal) : claimItem(claim);
    const words = t("This has changed since the page was loaded, so nothing was done. Here it is as it is now.");
    return reportBox("refused", h("p", {}, words), now);
  }
  const words = outcome === "done" ? t(OUTCOMES[action]) : t("That had been done already, so nothing was changed.");
  return reportBox("settled", withActions(
    h("p", {}, words, " ", h("span.quiet", {}, stateNow(acted))),
    outcome === "done" && undoButton(action, acted)));
}

function stateNow({ claim, current, followup }) {
  if (followup) {
    return joinWithDots(followup.text, followup.status === "open" && t("due {0}", formatDay(followup.due)));
  }
  if (claim.kind !== "PATCH") return clipped(claim.value, 80);
  const holds = current?.value == null
    ? t("{0} now has no value.", fieldName(claim.field))
    : t("{0} is now {1}.", fieldName(claim.field), current.value);
  if (claim.status === "SUPERSEDED") return `${holds} ${t("{0} is kept as history.", valueText(claim))}`;
  return isStillToCome(claim) ? `${holds} ${t("{0} is still to come.", valueText(claim))}` : holds;
}

function undoButton(action, { claim, followup }) {
  if (followup) return action !== "reopen" && followupButton("Undo", "reopen", followup);
  const opposite = action === "restore" && claim.kind === "FLAG" ? "resolve" : OPPOSITES[action];
  return opposite && claimButton("Undo", opposite, claim);
}

// Where a button is, in terms that outlast a redrawing: the title of its panel, and the index of its item there.
const itemsOf = (panel) => [...panel.querySelectorAll(":scope > .field, :scope > .claim")];
const titleOf = (panel) => panel?.querySelector(":scope > h2")?.textContent;

function placeOf(node) {
  const panel = node.closest(".panel");
  const isAtOrAfter = (item) => (
    item.contains(node) || node.compareDocumentPosition(item) & Node.DOCUMENT_POSITION_FOLLOWING);
  return { title: titleOf(panel), index: panel ? itemsOf(panel).findIndex(isAtOrAfter) : -1 };
}

// The report stands where the item was, and so covers nothing. Focus goes to the item that is now in that place,
// and not to its button, where a second Enter would decide it before it was read.
function showReport(report, { title, index }) {
  const panel = title && [...main.querySelectorAll(".panel")].find((one) => titleOf(one) === title);
  const item = panel && itemsOf(panel)[index];
  const isInReport = item?.dataset.id && item.dataset.id === report.querySelector(".claim")?.dataset.id;
  if (isInReport) item.replaceWith(report);
  else if (item) item.before(report);
  else if (panel) panel.append(report);
  else if (main.querySelector(".title")) main.querySelector(".title").after(report);
  else main.prepend(report);
  const focused = item && !report.matches(".refused") ? item : report;
  focused.tabIndex = -1;
  focused.focus({ preventScroll: true });
  report.scrollIntoView({ block: "nearest" });
}
