// Making elements, links and formatted values. All text becomes text nodes: nothing is ever parsed as markup.
function fillElement(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) node.setAttribute(name, value === true ? "" : value);
  }
  node.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return node;
}

function svgElement(tag, attributes, ...children) {
  return fillElement(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

// Makes an HTML element. A child that is false, null or "" is left out.
// h("p.note", {title: "…"}, "text", child)
function h(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = fillElement(document.createElement(tag), attributes, children);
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

const twoDigits = (number) => String(number).padStart(2, "0");
const formatCount = (number) => number.toLocaleString("en");

// An instant falls on the reader's own day. A day, month or year is shown as it is.
function formatDay(when) {
  if (!when?.includes("T")) return when ?? t("undated");
  const date = new Date(when);
  return `${date.getFullYear()}-${twoDigits(date.getMonth() + 1)}-${twoDigits(date.getDate())}`;
}

function formatMoment(when) {
  if (!when?.includes("T")) return formatDay(when);
  const date = new Date(when);
  return `${formatDay(when)} ${twoDigits(date.getHours())}:${twoDigits(date.getMinutes())}`;
}

function formatBytes(size) {
  const power = Math.min(Math.floor(Math.log2(size || 1) / 10), 3);
  return `${(size / 1024 ** power).toFixed(power ? 1 : 0)} ${["B", "KiB", "MiB", "GiB"][power]}`;
}
