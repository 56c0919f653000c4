// The journal: everything that was said, in order, beside a calendar and the filters.
const WIDE_SCREEN = "(min-width: 861px)"; // As in the style sheet. On a narrower one, the calendar starts folded.
const OWNER_SPEAKERS = ["me", "user"];

// `choices` are pairs of a value and its text. Choosing one keeps the date and the other filter.
function filterSelect(name, label, choices, query) {
  const chosen = query[name] ?? "";
  const isListed = choices.some(([value]) => value === chosen);
  const options = [...choices, ...(isListed ? [] : [[chosen, chosen]])];
  const onchange = async ({ target }) => {
    history.pushState(null, "", address("journal", { ...query, [name]: target.value }));
    await render({ focus: null });
    document.getElementById(name)?.focus();
  };
  return h("label", {}, h("small", {}, label),
    h("select", { id: name, onchange },
      options.map(([value, text]) => h("option", { value, selected: value === chosen }, text))));
}

function sourceName({ name, several_files: severalFiles, recorded }) {
  const file = name?.split("/").at(-1) ?? t("An import");
  return joinWithDots(severalFiles ? t("{0} and others", file) : file, formatDay(recorded));
}

function filterControls({ speakers, sources }, query) {
  const others = speakers.filter((name) => !OWNER_SPEAKERS.includes(name))
    .map((name) => [name, name === "assistant" ? t(name) : name]);
  const imports = sources.map((source) => [source.batch, sourceName(source)]);
  return h("div.filters", {},
    (others.length > 0 || query.speaker)
      && filterSelect("speaker", t("Speaker"), [["", t("Everyone")], ["me", t("me")], ...others], query),
    (imports.length > 0 || query.source)
      && filterSelect("source", t("From"), [["", t("All sources")], ["direct", t("Not imported")], ...imports], query));
}

// Says so if the day, month or year that was asked for has nothing, so that what follows is not taken for it.
function emptyPeriodNotice(since, [first]) {
  const isPeriod = /^\d{4}(-\d\d){0,2}$/.test(since);
  if (!isPeriod || !first?.at || dayOf(first).startsWith(since) || since.startsWith(dayOf(first))) return null;
  const name = periodName(since);
  return h("p.notice", {}, unitOf(since) === "day"
    ? t("Nothing on {0}. This is what came next.", name)
    : t("Nothing in {0}. This is what came next.", name));
}

// After Back, the entry that was left is shown again, even if the reader had reached it with Earlier or Later.
async function loadJournal(query) {
  const journal = await load("journal", query);
  const left = history.state?.entry;
  if (!left || journal.entries.some((entry) => entry.id === left.id)) return journal;
  return load("journal", { ...journal.selection, around: left.id }).catch(() => journal);
}

// A calendar that marks the day at the top of the screen, and turns its pages as the reader scrolls.
function followingCalendar(firstCalendar, filter, firstDay) {
  const frame = h("div", {}, sideCalendar(firstCalendar, filter, firstDay));
  let [calendar, day] = [firstCalendar, firstDay];

  async function follow() {
    if (!isShowing(frame)) return;
    const topDay = topEntryNode()?.dataset.day;
    if (!topDay || topDay === day) return;
    day = topDay;
    const month = monthOf(day);
    const next = month === calendar.month ? calendar
      : await load("calendar", { ...filter, month }).catch(() => calendar);
    if (day !== topDay) return;
    calendar = next;
    frame.replaceChildren(h("div", {}, sideCalendar(calendar, filter, day)));
  }

  // There is one such handler at a time, so that of an earlier view is let go.
  document.onscroll = follow;
  return frame;
}

async function journalView(query) {
  const filter = { speaker: query.speaker, source: query.source };
  const [journal, filters] = await Promise.all([loadJournal(query), load("filters")]);
  const first = journal.entries.find(({ id }) => id === query.around) ?? journal.entries[0];
  const day = first && dayOf(first);
  const calendar = await load("calendar", { ...filter, month: day && monthOf(day) });
  const hasOnlyUndated = !calendar.months.length && calendar.undated > 0;
  if (hasOnlyUndated && !journal.entries.length && !query.undated) return journalView({ ...filter, undated: "1" });
  const nothing = query.since && journal.earlier ? t("Nothing from then on.") : t("Nothing here.");
  return [
    heading(query.session ? t("Conversation") : t("Journal"), orderChoice("journal")),
    h("div.journal", {},
      h("details.panel.side", { open: matchMedia(WIDE_SCREEN).matches },
        h("summary", {}, t("Calendar and filters")),
        followingCalendar(calendar, filter, day),
        filterControls(filters, query)),
      h("div", {},
        !history.state?.entry && emptyPeriodNotice(query.since, journal.entries),
        journal.entries.length ? entryList(journal) : quiet(nothing))),
  ];
}

function orderChoice(current) {
  return h("nav.choice", {},
    choiceLink("journal", {}, t("In order"), current === "journal"),
    choiceLink("captures", {}, t("Latest first"), current === "captures"));
}
