// Small pieces that several views show.
const tag = (text, kind = "plain") => h(`span.tag.${kind}`, {}, text);
const quiet = (...children) => h("p.quiet", {}, children);
const heading = (title, ...more) => h("div.title", {}, h("h1", {}, title), more);
const joinWithDots = (...texts) => texts.filter(Boolean).join(" · ");
const entityName = (name) => (name === "me" ? t("me") : name);
const entityLink = (id, name) => link("entity", { id }, entityName(name));
const avatar = (name) => h("span.avatar", { "aria-hidden": "true" }, Array.from(entityName(name))[0].toUpperCase());

// The same two entities always have the same address.
function cardQuery(...ids) {
  const [a, b] = ids.sort();
  return { a, b };
}

// A titled panel, or nothing if it would be empty.
function section(title, ...children) {
  const shown = children.flat(Infinity).filter(Boolean);
  return shown.length ? h("section.panel", {}, h("h2", {}, title), shown) : null;
}

function withActions(words, ...actions) {
  return h("div.row", {}, words, h("div.actions", {}, actions));
}

function pager(view, query, more) {
  const page = Number(query.page ?? 0);
  if (!page && !more) return null;
  return h("nav.pager", {},
    page ? link(view, { ...query, page: page - 1 }, "← " + t("Previous")) : h("span"),
    more && link(view, { ...query, page: page + 1 }, t("Next") + " →"));
}

function searchForm(view, label, value) {
  const box = h("input", { type: "search", value, placeholder: t(label), "aria-label": t(label), autocomplete: "off" });
  const onsubmit = (event) => {
    event.preventDefault();
    goTo(address(view, { q: box.value.trim() }));
  };
  return h("form", { role: "search", onsubmit }, box);
}

// An import names a speaker by their role if the file gives no name.
function speaker({ speaker: name, role }) {
  const isNamed = name && name !== role && role !== "derived";
  return isNamed ? entityName(name) : t({ user: "me", other: "someone" }[role] ?? role);
}

// Wraps each range of the characters in <mark>. The ranges count characters as Python does, where an emoji is one.
function withHighlights(characters, ranges) {
  const pieces = [];
  let done = 0;
  for (const [start, end] of ranges) {
    pieces.push(characters.slice(done, start).join(""), h("mark", {}, characters.slice(start, end).join("")));
    done = end;
  }
  return [...pieces, characters.slice(done).join("")];
}

function entityTile({ id, name, type, claims }) {
  const size = claims && (claims === 1 ? t("1 claim") : t("{0} claims", formatCount(claims)));
  return h("a.tile", { href: address("entity", { id }), title: name },
    avatar(name),
    h("span", {}, h("strong", {}, entityName(name)), h("small", {}, joinWithDots(t(type ?? "untyped"), size))));
}
