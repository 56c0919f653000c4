// What plain notes state, offered one by one to accept, edit or dismiss, beside the card that fills with them.
// In the order shown: what fills a card comes first, and follow-ups that are long past come last.
const SUGGESTION_GROUPS = {
  field: "Facts", relation: "Who is who", followup: "Follow-ups", event: "Events", entity: "Names",
  stale: "Follow-ups long past",
};
const SUGGESTION_KEYS = { a: "Accept", e: "Edit", d: "Dismiss", u: "Undo" };
const MOVING_KEYS = { j: 1, ArrowDown: 1, k: -1, ArrowUp: -1 };
const ENOUGH_SUGGESTIONS = 20;
const MOST_STRETCHES_AT_ONCE = 10;

const editableOf = (suggestion) => (suggestion.kind === "entity" ? suggestion.entity : suggestion.value);

function suggestionSays(suggestion) {
  const { kind, entity, speaker: speakerName, field, value, type, on, due, stale } = suggestion;
  const strong = (text) => h("span.value", {}, text);
  const when = (text) => h("span.when", {}, text);
  const label = (text) => h("span.label", {}, text);
  const parts = {
    field: () => [h("span", {}, entityName(entity)), fieldLabel(field), strong(value)],
    relation: () => [h("span", {}, entityName(speakerName)), label(`→ ${value} →`), strong(entity)],
    event: () => [h("span", {}, entityName(entity)), label(t("event")), strong(value), on && when(formatDay(on))],
    entity: () => [strong(entity), when(t(type ?? "untyped"))],
    followup: () => [
      label(t("follow-up")), strong(value), due && when(t("due {0}", formatDay(due))), stale && tag(t("long past")),
    ],
  };
  return h("p.says", {}, parts[kind](), suggestion.private && tag(t("private")));
}

function suggestionQuote({ capture, quote, speaker: name, at }) {
  return h("a.quote", { href: address("source", { id: capture }) },
    h("q", {}, clipped(quote, 240)), " ",
    h("small", {}, joinWithDots(entityName(name) || t("someone"), formatDay(at))));
}

// The item stays in its place once it is decided. `onChange` is given the suggestion whenever the archive changes.
function suggestionItem(suggestion, onChange = () => {}) {
  const item = h("article.claim.suggestion", { tabindex: 0 });

  function show(state, ...content) {
    const hadFocus = item.contains(document.activeElement);
    item.dataset.state = state;
    item.replaceChildren(...content.filter(Boolean));
    if (hadFocus) item.focus({ preventScroll: true });
  }

  // A button, and the key that presses it. A refusal is shown under the item.
  function keyButton(label, key, onPress, kind) {
    const run = () => onPress().catch((error) => {
      item.querySelector(".report")?.remove();
      item.append(failureReport(error));
    });
    return button(label, run, { kind, "data-key": key, "aria-keyshortcuts": key });
  }

  function showOpen() {
    const buttons = canWrite() && [
      keyButton("Accept", "a", () => settle("accept"), "inviting"),
      keyButton("Edit", "e", async () => showEditing(), "subtle"),
      keyButton("Dismiss", "d", () => settle("dismiss"), "subtle"),
    ];
    show("open", withActions(suggestionSays(suggestion), buttons), suggestionQuote(suggestion));
  }

  function showEditing() {
    const value = h("input", { type: "text", value: editableOf(suggestion), "aria-label": t("What to keep") });
    const offeredDay = suggestion.due ? formatDay(suggestion.due) : "";
    const due = suggestion.kind === "followup"
      && h("input", { type: "date", value: offeredDay, "aria-label": t("Due") });
    const accept = keyButton("Accept", null, () => settle("accept", {
      value: value.value, due: due && due.value && due.value !== offeredDay ? due.value : null,
    }), "primary");
    const onkeydown = (event) => {
      if (event.isComposing || !event.target.matches("input")) return;
      if (event.key === "Enter") accept.click();
      if (event.key === "Escape") showOpen();
    };
    const form = h("div.editing", { onkeydown }, value, due, accept, button("Cancel", showOpen, { kind: "subtle" }));
    show("editing", suggestionSays(suggestion), form, suggestionQuote(suggestion));
    value.focus();
    value.select();
  }

  async function settle(action, edits = {}) {
    const settled = await act(action, { id: suggestion.id, ...edits });
    const hadFocus = item.contains(document.activeElement);
    showSettled(settled);
    item.parentElement.lastSettled = item;
    if (hadFocus) focusNextOpen(item);
    if (action === "accept") onChange(settled.suggestion);
  }

  function showSettled(settled) {
    const { id, status, changed, suggestion: kept } = settled;
    const undo = async () => {
      await act("act", { action: "revert", id });
      if (status === "dismissed") return showOpen();
      showTakenBack(settled);
      onChange(kept);
    };
    // Nothing takes an entity back, and a follow-up is closed instead.
    const canUndo = changed && (status === "dismissed" || !["entity", "followup"].includes(kept.kind));
    show(status, withActions(suggestionSays(kept),
      tag(t(changed ? status : `${status} already`), status === "accepted" ? "applied" : "plain"),
      canUndo && keyButton("Undo", "u", undo, "subtle")));
  }

  function showTakenBack(settled) {
    const restore = async () => {
      await act("act", { action: "restore", id: settled.id });
      showSettled(settled);
      onChange(settled.suggestion);
    };
    show("reverted", withActions(suggestionSays(settled.suggestion),
      tag(t("reverted")), keyButton("Bring back", "a", restore, "subtle")));
  }

  showOpen();
  return item;
}

function focusNextOpen(item) {
  const items = [...item.parentElement.querySelectorAll(".suggestion")];
  items.slice(items.indexOf(item)).find((one) => one.dataset.state === "open")?.focus();
}

const suggestionList = (items) => h("div.suggestions", {}, items);

// A key acts on the suggestion that has the focus. With none, it first moves the focus there, to be read.
function onSuggestionKey(event) {
  const list = main.querySelector(".suggestions");
  const isShortcut = !(event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, textarea"));
  if (!list || !isShortcut) return;
  const items = [...list.querySelectorAll(".suggestion")];
  const item = event.target.closest(".suggestion");
  const isOurs = event.key in SUGGESTION_KEYS || (event.key in MOVING_KEYS && (item || event.key.length === 1));
  if (!isOurs) return;
  event.preventDefault();
  if (!item) items.find((one) => one.dataset.state === "open")?.focus();
  else if (event.key in MOVING_KEYS) items[items.indexOf(item) + MOVING_KEYS[event.key]]?.focus();
  else if (!event.repeat) pressKeyButton(item, event.key);
}
addEventListener("keydown", onSuggestionKey);

// Undo is for the focused suggestion if that is decided, and otherwise for the one that was decided last.
function pressKeyButton(item, key) {
  const selector = `[data-key=${key}]`;
  const target = key === "u" && !item.querySelector(selector) ? item.parentElement.lastSettled : item;
  if (!target?.querySelector(selector)) return;
  target.focus();
  target.querySelector(selector).click();
}

// The card of whomever the last accepted suggestion was about, in brief.
function fillingCard() {
  const panel = h("aside.panel.filling", {});
  let latestRequest = 0;
  async function show(name) {
    const thisRequest = ++latestRequest;
    const { dossier } = await load("entity", { id: name }).catch(() => ({}));
    if (thisRequest !== latestRequest) return;
    const rows = dossier ? briefRows(dossier) : [];
    const entity = dossier?.entity ?? { id: name, name };
    panel.replaceChildren(h("div", {},
      entityTile({ ...entity, type: dossier ? entity.type : "person" }),
      rows.length
        ? h("dl", {}, rows.map(([label, value]) => [h("dt", {}, label), h("dd", {}, value)]))
        : quiet(t("What you accept appears here."))));
  }
  return { panel, show };
}

function briefRows({ fields, neighbours, statements }) {
  const values = fields.filter((field) => field.current).map(({ name, chain }) => (
    [fieldName(name), chain.filter((claim) => claim.current).map(valueText).join(", ")]));
  const links = neighbours.flatMap(({ name, connections }) => connections
    .filter(({ kind, label, outward }) => kind === "link" && label && outward)
    .map(({ label }) => [label, entityName(name)]));
  const events = statements.fact.slice(0, 3).map((claim) => [formatDay(claim.on), claim.value]);
  return [...values, ...links, ...events];
}

// Each call reads on through the archive, and gives the suggestions that it has not given before.
function suggestionReader() {
  const given = new Set();
  const meaning = ({ kind, entity, field, value, on, due }) => JSON.stringify([kind, entity, field, value, on, due]);
  let page = 0;
  return async function readOn() {
    const found = [];
    for (let read = 0; read < MOST_STRETCHES_AT_ONCE && found.length < ENOUGH_SUGGESTIONS; read++) {
      const { suggestions, complete } = await load("suggestions", { page });
      page++;
      // Within one stretch a value may rightly come twice, as Berlin does in Berlin, Paris, Berlin.
      found.push(...suggestions.filter((one) => !given.has(meaning(one))));
      suggestions.forEach((one) => given.add(meaning(one)));
      if (complete) return { found, complete };
    }
    return { found, complete: false };
  };
}

function groupedSuggestions(suggestions, onChange) {
  const groupOf = (one) => (one.stale ? "stale" : one.kind);
  return Object.entries(SUGGESTION_GROUPS).flatMap(([group, title]) => {
    const items = suggestions.filter((one) => groupOf(one) === group).map((one) => suggestionItem(one, onChange));
    return items.length ? [h("h2", {}, t(title)), ...items] : [];
  });
}

function keyLegend() {
  const keys = { "j k": "Move", ...SUGGESTION_KEYS };
  return h("p.keys", {}, Object.entries(keys).map(([key, label]) => h("span", {}, h("kbd", {}, key), t(label))));
}

async function suggestionsView() {
  const [readOn, card] = [suggestionReader(), fillingCard()];
  const onChange = ({ kind, entity, speaker: speakerName }) => {
    if (kind !== "followup") card.show(kind === "relation" ? speakerName : entity);
  };
  const list = suggestionList([]);
  const end = h("div.list-end", {});
  async function extend() {
    const { found, complete } = await readOn();
    list.append(...groupedSuggestions(found, onChange));
    const nothing = complete ? "Your notes suggest nothing more." : "The notes read so far suggest nothing more.";
    end.replaceChildren(h("div", {},
      !found.length && quiet(t(nothing)), !complete && trying(end, "Read older notes", extend)));
  }
  await Promise.all([extend(), card.show("me")]);
  return [
    heading(t("Suggestions"), canWrite() && keyLegend()),
    h("p.notice", {}, t("Read from your notes by simple rules. Nothing becomes a fact until you accept it.")),
    h("div.columns.suggesting", {}, h("section.panel", {}, list, end), card.panel),
  ];
}
