// The frame around the views, and the address that chooses one.
const VIEWS = new Map(Object.entries({
  "": overviewView, entities: entitiesView, entity: entityView, card: cardView, source: sourceView,
  waiting: waitingView, timeline: timelineView, captures: capturesView, ask: askView, checks: checksView,
}));
const MENU = { "": "Overview", entities: "Entities", waiting: "Waiting", timeline: "Timeline", captures: "Captures", checks: "Checks" };
const UNDER = { entity: "entities", card: "entities", source: "captures" };
const main = document.getElementById("view");
let showing = 0;
let fading;

function toast(message) {
  const node = document.getElementById("toast");
  node.textContent = message;
  clearTimeout(fading);
  fading = setTimeout(() => node.replaceChildren(), 2500 + 60 * message.length);
}

function drawFrame(view, query) {
  const root = document.documentElement;
  root.lang = language() === "zh" ? "zh-Hans" : "en";
  root.dataset.theme = chosen("theme") ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
  const choose = (name, value) => async () => {
    chosen(name, value);
    await show({ stay: true });
    document.getElementById(name).focus();
  };
  const other = language() === "zh" ? ["en", "EN"] : ["zh", "中文"];
  document.getElementById("top").replaceChildren(h("div.bar-inner", {},
    h("button.skip", { type: "button", onclick: () => main.focus() }, t("Skip to content")),
    h("a.brand", { href: "#/" }, "pu"),
    h("nav.menu", {}, Object.entries(MENU).map(([name, title]) => h("a", { href: address(name), "aria-current": name === (UNDER[view] ?? view) && "page" }, t(title)))),
    searchForm("ask", "Ask your memory", view === "ask" ? query.q : ""),
    HELD && tag(t("Read-only copy")),
    h("button.subtle", { type: "button", id: "language", lang: other[0], onclick: choose("language", other[0]) }, other[1]),
    h("button.subtle", { type: "button", id: "theme", "aria-label": t("Switch theme"), onclick: choose("theme", root.dataset.theme === "dark" ? "light" : "dark") }, "◐")));
}

// With `stay`, the reader keeps their place, as after pressing a button.
async function show({ stay = false, first = false } = {}) {
  const [view, search] = location.hash.replace(/^#\/?/, "").split("?");
  const query = Object.fromEntries(new URLSearchParams(search));
  const turn = ++showing;
  drawFrame(view, query);
  main.setAttribute("aria-busy", "true");
  let nodes;
  try {
    nodes = await (VIEWS.get(view) ?? overviewView)(query);
  } catch (error) {
    nodes = [h("section.panel", { role: "alert" }, error.message)];
  }
  if (turn !== showing) return;
  main.replaceChildren();
  build(main, { "aria-busy": "false" }, nodes);
  document.title = [main.querySelector("h1")?.textContent, "pu"].filter(Boolean).join(" · ");
  if (!stay) scrollTo(0, 0);
  if (!first) main.focus({ preventScroll: true });
  if (!stay) main.querySelector(".verbatim mark")?.scrollIntoView({ block: "nearest" });
}

addEventListener("hashchange", () => show());
show({ first: true });
