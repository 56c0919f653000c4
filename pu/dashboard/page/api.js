// Where answers come from: the server, or in an exported page, the page itself.
// EXPORTED is the data that export.py put in the page, or null if a server is running.
const EXPORTED = JSON.parse(document.getElementById("held")?.textContent ?? "null");
const TOKEN = new URLSearchParams(location.search).get("token");

// A claim that many answers show is stored once, and stands in them as {"$": its number}.
function withSharedClaims(value) {
  if (Array.isArray(value)) return value.map(withSharedClaims);
  if (value === null || typeof value !== "object") return value;
  if ("$" in value) return EXPORTED.shared[value.$];
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, withSharedClaims(item)]));
}

function exportedAnswersOf(view) {
  return Object.entries(EXPORTED.answers).filter(([key]) => key.startsWith(view + "?")).map(([, answer]) => answer);
}

// With no server to rank for it, an exported page can only look for the words as typed.
function searchExported(question) {
  const words = question.toLowerCase().split(/\s+/).filter(Boolean);
  const hits = new Map();
  for (const { capture, parts } of exportedAnswersOf("source").filter((source) => source.capture)) {
    const text = parts.map((part) => part.text).join("");
    if (words.every((word) => text.toLowerCase().includes(word))) {
      hits.set(capture.id, { ...capture, text: clipped(text, 400) });
    }
  }
  return { facts: [], hits: [...hits.values()].slice(0, 40), associations: [] };
}

function exportedAnswer(view, query) {
  if (view === "ask") return searchExported(query.q);
  if (view === "entities" && query.q) {
    const everyone = exportedAnswersOf("entities").flatMap((page) => page.items);
    return { items: everyone.filter((entity) => entity.name.toLowerCase().includes(query.q.toLowerCase())) };
  }
  const key = view + "?" + Object.keys(query).sort().map((name) => `${name}=${query[name]}`).join("&");
  return withSharedClaims(EXPORTED.answers[key] ?? { error: { message: t("This is not in the exported copy.") } });
}

async function fetchAnswer(path, query, options) {
  try {
    const response = await fetch(`/api/${path}?${new URLSearchParams({ ...query, token: TOKEN })}`, options);
    return await response.json();
  } catch {
    return { error: { message: t("The dashboard has stopped. Start it again with pu dashboard.") } };
  }
}

function throwIfError(answer) {
  if (answer.error) throw refusal(answer.error);
  return answer;
}

async function load(view, query = {}) {
  const given = Object.fromEntries(Object.entries(query).filter(([, value]) => value));
  return throwIfError(EXPORTED ? exportedAnswer(view, given) : await fetchAnswer(view, given));
}

async function act(action, body) {
  const headers = { "Content-Type": "application/json" };
  return throwIfError(await fetchAnswer(action, {}, { method: "POST", headers, body: JSON.stringify(body) }));
}

function fileAddress(id) {
  return EXPORTED ? EXPORTED.pictures[id] : `/file?${new URLSearchParams({ id, token: TOKEN })}`;
}
