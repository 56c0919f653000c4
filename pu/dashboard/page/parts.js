// Pieces that several views show.
const LAYERS = {
  fact: "Statements", evaluation: "Evaluations", explanation: "Explanations",
  hypothesis: "Hypotheses: guesses, not facts", unconfirmed: "Unconfirmed",
};

const tag = (text, kind = "plain") => h(`span.tag.${kind}`, {}, text);
const quiet = (...children) => h("p.quiet", {}, children);
const entityName = (name) => (name === "me" ? t("me") : name);
const entityLink = (id, name) => link("entity", { id }, entityName(name));
const cardQuery = (...ids) => ({ a: ids.sort()[0], b: ids[1] });

function section(title, ...children) {
  const shown = children.flat(Infinity).filter(Boolean);
  return shown.length ? h("section.panel", {}, h("h2", {}, title), shown) : null;
}

function button(label, action, id, { kind = "plain", force = false } = {}) {
  if (HELD) return null;
  const onclick = async (event) => {
    event.currentTarget.disabled = true;
    try {
      const done = await act(action, { id, force });
      toast(done.remarks?.[0] ?? t("Saved."));
    } catch (error) {
      toast(error.message);
    }
    show({ stay: true });
  };
  return h(`button.${kind}`, { type: "button", "data-action": action, onclick }, t(label));
}

function pager(view, query, more) {
  const page = Number(query.page ?? 0);
  if (!page && !more) return null;
  return h("nav.pager", {},
    page ? link(view, { ...query, page: page - 1 }, "← " + t("Previous")) : h("span"),
    more && link(view, { ...query, page: page + 1 }, t("Next") + " →"));
}

function speaker({ speaker: name, role }) {
  return role === "derived" ? t("derived") : name ?? t({ user: "me", other: "someone" }[role] ?? role);
}

function dates(claim) {
  const about = claim.precision === "approximate" ? "~" : "";
  const first = claim.on ? about + day(claim.on)
    : claim.since ? t("since {0}", about + day(claim.since))
    : claim.kind === "PATCH" && t("as of {0}", day(claim.said ?? claim.recorded));
  return [first, claim.until && t("until {0}", day(claim.until)), claim.basis === "inferred" && t("inferred")].filter(Boolean).join(" · ");
}

function quoteLink(quote, claim) {
  const words = quote.text === null ? t("attachment") : quote.text.length > 240 ? quote.text.slice(0, 240) + "…" : quote.text;
  const origin = [speaker(quote), day(quote.at), quote.relayed && t("relayed by an agent")].filter(Boolean).join(" · ");
  return h("a.quote", { href: address("source", { id: quote.capture, claim }) },
    h(quote.role === "derived" || quote.text === null ? "span" : "q", {}, words), h("small", {}, origin));
}

function evidence(claim) {
  const decisions = claim.decisions.map((one) => `${t(one.action)} · ${one.by} · ${day(one.recorded)}${one.reason ? ": " + one.reason : ""}`);
  const weight = `${claim.source_layer} · ${t("confidence {0}", claim.confidence)}`;
  return [claim.quotes.slice(0, 4).map((quote) => quoteLink(quote, claim.id)), h("p.meta", {}, [weight, ...decisions].join("  ·  "))];
}

function claimActions(claim) {
  if (claim.status === "PROPOSED") return [button("Confirm", "confirm", claim.id, { kind: "primary" }), button("Reject", "reject", claim.id)];
  if (claim.reason === "reverted" || claim.reason === "resolved") return button("Bring back", "revert", claim.id, { kind: "subtle" });
  if (claim.kind === "FLAG" && claim.current) return button("Resolve", "resolve", claim.id);
  return claim.status !== "REJECTED" && claim.decisions.length + (claim.status !== "EXPIRED") > 0 && button("Revert", "revert", claim.id, { kind: "subtle" });
}

// `named` shows the entities that it is about; `fixed` leaves out the buttons, as in a view of the past.
function claimItem(claim, { named = false, field = true, fixed = false } = {}) {
  const people = (named || claim.entity_ids.length > 1) && claim.entity_ids.map((id, place) => h("span.chip", {}, entityLink(id, claim.entities[place])));
  return h(`article.claim.${claim.status.toLowerCase()}.${claim.kind.toLowerCase()}`, {},
    h("div.row", {},
      h("p.says", {}, field && claim.field && h("span.label", {}, claim.field), h("span.value", {}, claim.value ?? t("(unset)")),
        claim.status !== "APPLIED" && tag(t(claim.status), claim.status.toLowerCase()), h("span.when", {}, dates(claim))),
      h("div.actions", {}, !fixed && claimActions(claim))),
    people && h("p.chips", {}, people),
    claim.kind !== "PATCH" && claim.flags.map((flag) => h("p.doubt", {}, flag.text)),
    evidence(claim));
}

function layers(claims, options) {
  return Object.entries(LAYERS).map(([layer, title]) => {
    const found = section(t(title), claims[layer].map((claim) => claimItem(claim, options)));
    found?.classList.add("layer-" + layer);
    return found;
  });
}

function followupItem(item, fixed = false) {
  return h("article.claim", {},
    h("div.row", {},
      h("p.says", {}, h("span.value", {}, item.text), item.overdue && tag(t("overdue"), "rejected"), h("span.when", {}, t("due {0}", day(item.due)))),
      h("div.actions", {}, !fixed && button("Done", "close", item.id))),
    item.source && item.context !== item.text && quoteLink(item.source));
}

// The ranges count characters as Python does, where an emoji is one.
function marked(text, marks) {
  const characters = Array.from(text);
  const pieces = [];
  let done = 0;
  for (const [start, end] of marks) {
    pieces.push(characters.slice(done, start).join(""), h("mark", {}, characters.slice(start, end).join("")));
    done = end;
  }
  return [...pieces, characters.slice(done).join("")];
}

function hitItem(hit) {
  const text = hit.text ?? hit.name ?? "";
  const more = hit.length > (hit.start ?? 0) + Array.from(text).length;
  return h("a.hit", { href: address("source", { id: hit.id }) },
    h("span.meta", {}, `${moment(hit.at)} · ${speaker(hit)}`, hit.superseded && tag(t("superseded"), "superseded"), hit.current && t("now: {0}", hit.current)),
    h("span.words", {}, hit.length && hit.start ? "…" : "", marked(text, hit.marks ?? []), more ? "…" : ""));
}

function entityTile(entity) {
  return h("a.tile", { href: address("entity", { id: entity.id }) },
    h("span.avatar", { "aria-hidden": "true" }, Array.from(entityName(entity.name))[0].toUpperCase()),
    h("span", {}, h("strong", {}, entityName(entity.name)), h("small", {}, [t(entity.type ?? "untyped"), entity.claims && t("{0} claims", count(entity.claims))].filter(Boolean).join(" · "))));
}
