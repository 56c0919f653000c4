// Everything on the page is built here, from text nodes. Nothing is ever parsed as markup.
function build(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) node.setAttribute(name, value === true ? "" : value);
  }
  node.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return node;
}

function drawn(tag, attributes, ...children) {
  return build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

// h("p.note", {title: "…"}, "text", child)
function h(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = build(document.createElement(tag), attributes, children);
  node.classList.add(...classes);
  return node;
}

function address(view, query = {}) {
  const given = Object.entries(query).filter(([, value]) => value);
  return `#/${view}${given.length ? "?" + new URLSearchParams(given) : ""}`;
}

function link(view, query, ...children) {
  return h("a", { href: address(view, query) }, children);
}

function choiceLink(view, query, text, isCurrent) {
  return h("a", { href: address(view, query), "aria-current": isCurrent && "page" }, text);
}

function clipped(text, most) {
  const characters = Array.from(text);
  return characters.length > most ? characters.slice(0, most).join("") + "…" : text;
}

const two = (number) => String(number).padStart(2, "0");
const count = (number) => number.toLocaleString("en");

// An instant falls on the reader's own day. A day, month or year is shown as it is.
function day(when) {
  if (!when?.includes("T")) return when ?? t("undated");
  const date = new Date(when);
  return `${date.getFullYear()}-${two(date.getMonth() + 1)}-${two(date.getDate())}`;
}

function moment(when) {
  if (!when?.includes("T")) return day(when);
  const date = new Date(when);
  return `${day(when)} ${two(date.getHours())}:${two(date.getMinutes())}`;
}

function bytes(size) {
  const power = Math.min(Math.floor(Math.log2(size || 1) / 10), 3);
  return `${(size / 1024 ** power).toFixed(power ? 1 : 0)} ${["B", "KiB", "MiB", "GiB"][power]}`;
}
