// Why a request was refused, in the page's language. The server's own message is in English, and may name flags.
const REFUSALS = {
  "not-found": "This is no longer in the archive. It may have been edited or forgotten since the page was loaded.",
  "no-entity": "Nobody and nothing has this name yet.",
  "ambiguous-entity": "More than one entity has this name. Choose one under Entities.",
  "ambiguous-id": "This address is incomplete. Follow a link to it instead.",
  "same-entity": "These two are the same entity.",
  "already-decided": "This has been decided already.",
  "expired": "This proposal waited for more than 30 days, and has expired.",
  "stale": "This has changed since the page was loaded.",
  "empty": "There are no words to keep. Type some first.",
  "bad-name": "This cannot be used as a name. Try a shorter one, on one line.",
  "bad-text": "Some of these characters cannot be stored. Type them again.",
  "bad-date": "This is not a date that can be used here. Choose another.",
  "ambiguous-date": "This is not a date that can be used here. Choose another.",
  "over-limit": "This is too long. Shorten it, or split it in two.",
  "usage": "The dashboard did not understand this request.",
  "owner-only": "This dashboard leaves out what is private, so it writes no notes.",
  "archive-busy": "Another program is writing to the archive. Try again in a moment.",
  "archive-changed": "Another program is writing to the archive. Try again in a moment.",
  "disk-full": "The disk is full, so nothing was saved. Free some space, and try again.",
  "no-permission": "The archive's folder cannot be read or written. Check its permissions.",
  "unsettled": "It is not certain that this was saved. Reload the page to see.",
  "damaged": "The stored words are damaged. See Checks.",
};
const WORDED_BY_THE_PAGE = ["stopped", "not-exported"];

// The Error to throw for the `error` of an answer. One that ordinary use does not meet keeps the server's words.
function refusal({ code, message }) {
  let text = `${t("This did not work.")} ${message}`;
  if (Object.hasOwn(REFUSALS, code)) text = t(REFUSALS[code]);
  else if (WORDED_BY_THE_PAGE.includes(code)) text = message;
  return Object.assign(new Error(text), { code });
}

// What stands in place of a view that could not be loaded.
function refusedView(error, query) {
  const ways = {
    "no-entity": () => link("ask", { q: query.id ?? query.a }, t("Search the notes for it")),
    "ambiguous-entity": () => link("entities", { q: query.id ?? query.a }, t("Entities")),
    "damaged": () => link("checks", {}, t("Checks")),
  };
  const way = ways[error.code]?.() ?? link("", {}, t("Overview"));
  way.classList.add("button");
  const again = !EXPORTED && button("Try again", () => render({ stay: true }));
  return h("section.panel.across", { role: "alert" },
    withActions(h("p", {}, error.message), again, error.code !== "stopped" && way));
}
