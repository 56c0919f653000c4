// Captures in the order that they were said, under their days, with buttons that read on in both directions.
const dayOf = (entry) => entry.at && formatDay(entry.at);
const timeOf = (entry) => entry.at?.includes("T") && formatMoment(entry.at).slice(-"00:00".length);
const isSameSession = (entry, other) => Boolean(entry.session) && entry.session === other?.session;
const entryNode = (id) => main.querySelector(`.entry[data-id="${CSS.escape(id)}"]`);
const topEntryNode = () => [...main.querySelectorAll(".entry")].find((node) => node.getBoundingClientRect().bottom > 0);

function entryBody(entry) {
  if (entry.media) return attachment({ ...entry, name: entry.text });
  const isCut = entry.length > Array.from(entry.text).length;
  return h("div.words", {}, entry.text, isCut && ["… ", link("source", { id: entry.id }, t("Read all"))]);
}

// In a chat, each turn is a bubble under its speaker's name. A note of the owner's needs neither.
function entryItem(entry, { inChat, body }) {
  const isOwn = entry.role === "user";
  const item = h("article.entry", { "data-id": entry.id, "data-day": dayOf(entry), tabindex: -1 },
    h("p.meta", {},
      (inChat || !isOwn) && h("strong", {}, speaker(entry)),
      link("source", { id: entry.id }, timeOf(entry) || t("Open")),
      hitMarks(entry)),
    noteHeading(entry),
    body ?? entryBody(entry));
  item.classList.toggle("turn", inChat);
  item.classList.toggle("own", isOwn);
  item.classList.toggle("opened", Boolean(body));
  return item;
}

function entryItems(entries, selection, opened) {
  return entries.map((entry, index) => {
    const [previous, next] = [entries[index - 1], entries[index + 1]];
    const day = dayOf(entry);
    const startsDay = !previous || dayOf(previous) !== day;
    const continuesChat = isSameSession(entry, previous);
    const startsChat = !continuesChat && isSameSession(entry, next);
    const inChat = Boolean(selection.session) || startsChat || continuesChat;
    return [
      startsDay && h("h2.day", {}, day ? link("journal", { since: day }, periodName(day)) : t("Undated")),
      startsChat && !selection.session && h("p.chat-start", {},
        link("journal", { session: entry.session, around: entry.id }, t("Read this conversation"))),
      entryItem(entry, { inChat, body: entry.id === opened?.id ? opened.body : undefined }),
    ];
  });
}

// `journal` is the server's answer. `opened`, if given, is the capture to stand out: its `id`, the `body` to show for
// it, and the ids of the `attachments` that the body shows already.
function entryList(journal, opened) {
  const list = h("section.panel.entries");
  let { entries, earlier, later } = journal;

  async function readEarlier() {
    const [first] = entries;
    const more = await load("journal", { ...journal.selection, before: first.id });
    if (!list.isConnected) return;
    const top = list.querySelector(".entry").getBoundingClientRect().top;
    const { id } = list.querySelector(".entry").dataset;
    [entries, earlier] = [[...more.entries, ...entries], more.earlier];
    draw();
    scrollBy(0, entryNode(id).getBoundingClientRect().top - top);
    focusEntry(more.entries.at(-1));
  }

  async function readLater() {
    const more = await load("journal", { ...journal.selection, after: entries.at(-1).id });
    if (!list.isConnected) return;
    const scroll = scrollY;
    [entries, later] = [[...entries, ...more.entries], more.later];
    draw();
    scrollTo(0, scroll);
    focusEntry(more.entries[0]);
  }

  function draw() {
    const shown = entries.filter((entry) => !opened?.attachments.includes(entry.id));
    list.replaceChildren(h("div", {},
      earlier && moreButton("earlier", "↑ " + t("Earlier"), readEarlier),
      entryItems(shown, journal.selection, opened),
      later && moreButton("later", "↓ " + t("Later"), readLater)));
  }

  draw();
  return list;
}

function focusEntry(entry) {
  if (entry) entryNode(entry.id)?.focus({ preventScroll: true });
}
