// An exported page answers its own requests, from what export.py put in it.

// A function that does its work when it is first called, and gives the same value from then on.
function once(work) {
  let value;
  return () => (value ??= work());
}

function heldData(name) {
  return [...document.querySelectorAll(`script[data-holds="${name}"]`)].map((node) => JSON.parse(node.textContent));
}

// What is left out, and the state of each attachment; null if a server is running.
const EXPORTED = heldData("summary")[0] ?? null;
const heldAnswers = once(() => heldData("answers")[0]);
const heldClaims = once(() => heldData("claims")[0]);

const notExported = () => ({ error: { code: "not-exported", message: t("This is not in the exported copy.") } });

// A claim that many answers show is stored once, and stands in them as {"$": its number}.
function withSharedClaims(value) {
  if (Array.isArray(value)) return value.map(withSharedClaims);
  if (value === null || typeof value !== "object") return value;
  if ("$" in value) return heldClaims()[value.$];
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, withSharedClaims(item)]));
}

function storedAnswer(view, query) {
  const key = view + "?" + Object.keys(query).sort().map((name) => `${name}=${query[name]}`).join("&");
  return withSharedClaims(heldAnswers()[key] ?? notExported());
}

// The owner has this id in every archive, and no card until something is known of them.
const OWNER = { id: "0".repeat(20), name: "me", type: "person", aliases: [] };

// Every entity, with its other names and the number of its claims.
const heldEntities = once(() => {
  const answersOf = (view) => Object.entries(heldAnswers())
    .filter(([key]) => key.startsWith(view + "?") && !key.includes("at=")).map(([, answer]) => answer);
  const listed = new Map(answersOf("entities").flatMap((page) => page.items).map((one) => [one.id, one]));
  const described = answersOf("entity").map((answer) => answer.dossier?.entity).filter(Boolean);
  const byId = new Map([OWNER, ...described].map((entity) => [entity.id, { ...entity, ...listed.get(entity.id) }]));
  return [...byId.values()];
});

const namesOf = (entity) => [entity.name, entityName(entity.name), ...entity.aliases].map(folded);

// An address may give an entity's name in place of its id.
function entityIdOf(typed = "") {
  const entities = heldEntities();
  const found = entities.find((one) => one.id === typed) ?? entities.find((one) => namesOf(one).includes(folded(typed)));
  return found?.id ?? typed;
}

function entitiesNamed(typed) {
  const matching = heldEntities().filter((entity) => namesOf(entity).some((name) => name.includes(folded(typed))));
  const others = matching.filter(({ id }) => id !== OWNER.id).sort((a, b) => a.name.localeCompare(b.name));
  const ownerFirst = [...matching.filter(({ id }) => id === OWNER.id), ...others];
  return { items: ownerFirst, more: false };
}

function exportedAnswer(view, query) {
  switch (view) {
    case "ask": return searchExported(query);
    case "calendar": return exportedCalendar(query);
    case "captures": return exportedLatest(query);
    case "entities": return query.q ? entitiesNamed(query.q) : storedAnswer(view, query);
    case "entity": case "stops": return storedAnswer(view, { ...query, id: entityIdOf(query.id) });
    case "file": return exportedFileState(query);
    case "journal": return exportedJournal(query);
    case "source": return exportedSource(query);
    case "surroundings": return exportedSurroundings(query);
    default: return storedAnswer(view, query);
  }
}

// Attachments come after the script, and so may not have been read yet when the first view is drawn.
const wholePageRead = new Promise((resolve) => addEventListener("DOMContentLoaded", resolve));

async function exportedFileState({ id }) {
  const state = EXPORTED.files[heldCapture(id)?.sha256] ?? "left out";
  if (state === "held") await wholePageRead;
  return { damaged: state === "damaged", left_out: state === "left out" };
}

function bytesOfBase64(text) {
  const characters = atob(text);
  const bytes = new Uint8Array(characters.length);
  for (let place = 0; place < bytes.length; place++) bytes[place] = characters.charCodeAt(place);
  return bytes;
}

const fileAddresses = new Map();
function exportedFileAddress(id) {
  const { sha256 } = heldCapture(id);
  if (!fileAddresses.has(sha256)) {
    const pieces = [...document.querySelectorAll(`script[data-file="${sha256}"]`)];
    const file = new Blob(pieces.map((piece) => bytesOfBase64(piece.textContent)), { type: pieces[0]?.dataset.type });
    fileAddresses.set(sha256, URL.createObjectURL(file));
  }
  return fileAddresses.get(sha256);
}

// Stands above every view of a copy that is not whole.
function leftOutNotice() {
  if (!EXPORTED) return null;
  const { captures, attachments, histories, damaged } = EXPORTED.left_out;
  const overLimits = [
    captures > 0 && counted(captures, "the earliest capture", "the {0} earliest captures"),
    attachments > 0 && counted(attachments, "the largest attachment", "the {0} largest attachments"),
    histories > 0 && counted(histories, "past cards of 1 entity", "past cards of {0} entities"),
  ].filter(Boolean);
  const missing = [...overLimits, damaged > 0 && counted(damaged, "1 damaged record", "{0} damaged records")];
  return missing.some(Boolean) && h("aside.left-out", {},
    h("strong", {}, t("This copy leaves out:")),
    h("ul", {}, missing.map((text) => text && h("li", {}, text))),
    overLimits.length > 0 && t("The dashboard itself shows everything that is not damaged."));
}
