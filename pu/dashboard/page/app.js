// The header, and the routing from the address to a view.
// A view is an async function that takes the query of the address and gives the nodes to show.
const VIEWS = new Map(Object.entries({
  "": overviewView, entities: entitiesView, entity: entityView, card: cardView, source: sourceView,
  waiting: waitingView, timeline: timelineView, captures: capturesView, ask: askView, checks: checksView,
  journal: journalView, suggestions: suggestionsView,
}));
const MENU = {
  "": "Overview", journal: "Journal", entities: "Entities",
  timeline: "Timeline", suggestions: "Suggestions", waiting: "Waiting", checks: "Checks",
};
const menuItems = () => Object.entries(MENU).filter(([name]) => canWrite() || name !== "suggestions");
const MENU_ITEM_OF = { entity: "entities", card: "entities", source: "journal", captures: "journal" };
const main = document.getElementById("view");
let latestRender = 0;
let toastTimer;
const TOAST_MS = 2500;
const TOAST_MS_PER_CHARACTER = 60;

function toast(message) {
  const node = document.getElementById("toast");
  node.textContent = message;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => node.replaceChildren(), TOAST_MS + TOAST_MS_PER_CHARACTER * message.length);
}

// False from the moment that the reader has gone elsewhere, even if the next view has not arrived.
function isShowing(node) {
  return node.isConnected && main.ariaBusy === "false";
}

function switchButton(name, value, text, attributes) {
  const onclick = async () => {
    preference(name, value);
    await render({ stay: true });
    document.getElementById(name).focus({ preventScroll: true });
  };
  return h("button.subtle", { type: "button", id: name, onclick, ...attributes }, text);
}

function drawHeader(view, query) {
  const isChinese = language() === "zh";
  const theme = preference("theme") ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
  document.documentElement.lang = isChinese ? "zh-Hans" : "en";
  document.documentElement.dataset.theme = theme;
  const current = MENU_ITEM_OF[view] ?? view;
  const otherLanguage = isChinese ? "en" : "zh";
  document.getElementById("top").replaceChildren(h("div.bar-inner", {},
    h("button.skip", { type: "button", onclick: () => main.focus() }, t("Skip to content")),
    h("a.brand", { href: "#/" }, "pu"),
    h("nav.menu", {}, menuItems().map(([name, title]) => choiceLink(name, {}, t(title), name === current))),
    searchForm("ask", "Ask your memory", view === "ask" ? query.q : ""),
    EXPORTED && tag(t("Read-only copy")),
    switchButton("language", otherLanguage, isChinese ? "EN" : "中文", { lang: otherLanguage }),
    switchButton("theme", theme === "dark" ? "light" : "dark", "◐", { "aria-label": t("Switch theme") })));
}

// Going to the address that is showing draws it again, since the archive may have changed.
function goTo(hash) {
  if (hash !== location.hash) {
    location.hash = hash;
  } else {
    history.replaceState(null, "");
    render();
  }
}

// To where the reader left this view; or on a first visit, to the words that the address points at.
function scrollToPlace({ around }) {
  const { scroll, entry } = history.state ?? {};
  const left = entry && entryNode(entry.id);
  scrollTo(0, entry ? 0 : scroll ?? 0);
  if (left) {
    scrollBy(0, left.getBoundingClientRect().top - entry.top);
  } else if (entry || scroll === undefined) {
    const target = main.querySelector(".verbatim mark") ?? main.querySelector(".opened")
      ?? (around && entryNode(around));
    const { height, bottom } = target ? target.getBoundingClientRect() : {};
    if (bottom > innerHeight) target.scrollIntoView({ block: height > innerHeight ? "start" : "center" });
  }
}

// A list of entries may have grown since it was drawn, so a place in it is kept by the entry and not by the distance.
function rememberPlace(clicked) {
  const node = clicked.closest(".entry") ?? topEntryNode();
  const entry = node && { id: node.dataset.id, top: node.getBoundingClientRect().top };
  history.replaceState({ ...history.state, scroll: scrollY, entry }, "");
}

// Draws the view that the address names. With `stay`, the page does not scroll, as after pressing a button.
// The view takes the focus, unless `focus` is null.
async function render({ stay = false, focus = true } = {}) {
  const [view, search] = location.hash.replace(/^#\/?/, "").split("?");
  const query = Object.fromEntries(new URLSearchParams(search));
  const thisRender = ++latestRender;
  drawHeader(view, query);
  main.ariaBusy = "true";
  const nodes = await (VIEWS.get(view) ?? overviewView)(query)
    .catch((error) => refusedView(error, query));
  if (thisRender !== latestRender) return;
  const scroll = scrollY;
  if (!stay) main.replaceChildren();
  main.replaceChildren(h("div", {}, leftOutNotice(), nodes));
  main.ariaBusy = "false";
  document.title = joinWithDots(main.querySelector("h1")?.textContent, "pu");
  if (stay) scrollTo(0, scroll);
  else scrollToPlace(query);
  if (focus !== null) main.focus({ preventScroll: true });
}

// A view is drawn after its data comes, which is too late for the browser to put the reader back where they were.
history.scrollRestoration = "manual";
main.addEventListener("click", (event) => {
  if (event.target.closest("a")) rememberPlace(event.target);
});
addEventListener("hashchange", () => render());
render({ focus: null });
