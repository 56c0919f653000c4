// A follow-up: its state, whom it is about, and what has been done to it.
const INTERVALS = {
  day: ["every day", "every {0} days"], week: ["every week", "every {0} weeks"],
  month: ["every month", "every {0} months"], year: ["every year", "every {0} years"],
};
const STEPS = { snooze: "snoozed until {0}", done: "done; next due {0}", close: "closed" };

function intervalText(every) {
  const [count, unit] = every.split(" ");
  const [once, several] = INTERVALS[unit];
  return count === "1" ? t(once) : t(several, count);
}

function followupActions(item) {
  if (item.computed) return null; // A birthday or an anniversary passes by itself.
  if (item.status === "closed") return followupButton("Reopen", "reopen", item, "subtle");
  const stop = item.every && followupButton("Stop repeating", "stop", item, "subtle");
  return [followupButton("Done", "close", item), stop];
}

function followupHistory(item, readOnly) {
  const stepItem = (step) => h("li", {}, withActions(
    h("p.meta", {}, joinWithDots(
      formatMoment(step.recorded), t(STEPS[step.action], formatDay(step.due)), step.undone && t("undone"))),
    !readOnly && step.id === item.revision && followupButton("Undo", "reopen", item, "subtle")));
  return historyList(item.id, item.steps.length, item.steps.toReversed().map(stepItem));
}

function followupItem(item, { readOnly = false } = {}) {
  const says = h("p.says", {},
    h("span.value", {}, item.text),
    item.status === "closed" && tag(t("closed")),
    item.snoozed_until && item.status === "open" && tag(t("snoozed until {0}", formatDay(item.snoozed_until))),
    item.overdue && !item.snoozed_until && tag(t("overdue"), "rejected"),
    h("span.when", {}, joinWithDots(t("due {0}", formatDay(item.due)), item.every && intervalText(item.every))));
  return h(`article.claim.followup.${item.status}`, { "data-id": item.id },
    withActions(says, !readOnly && followupActions(item)),
    item.about.length > 0 && h("p.chips", {}, entityChips({ entities: item.about, entity_ids: item.entity_ids })),
    item.reason && quiet(item.reason),
    item.source && item.context !== item.text && quoteLink(item.source),
    item.steps.length > 0 && followupHistory(item, readOnly));
}
