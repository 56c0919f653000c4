// The lists of entities, events and captures, and the card of what two entities share.
async function entitiesView(query) {
  const { items, more } = await load("entities", query);
  return [
    heading(t("Entities"), searchForm("entities", "Find by name", query.q)),
    items.length ? h("div.tiles.loose", {}, items.map(entityTile)) : quiet(t("Nothing here.")),
    pager("entities", query, more),
  ];
}

function eventItem({ claim, date, precision, basis, phase }) {
  const [quote] = claim.quotes;
  return h(`li.event.${precision}`, {},
    h("div.date", {}, date && [
      (precision === "approximate" ? "~" : "") + formatDay(date),
      h("small", {}, joinWithDots(t(precision), basis === "inferred" && t("inferred"))),
    ]),
    h("div", {},
      h("p.says", {}, fieldLabel(claim.field), valueOf(claim), phase && tag(phase, "phase")),
      h("p.chips", {},
        entityChips(claim),
        quote && link("source", { id: quote.capture, claim: claim.id }, t("Source"))),
      claim.flags.map((flag) => doubt(flag.text))));
}

async function timelineView(query) {
  const layer = query.layer ?? "fact";
  const { dated, undated } = await load("timeline", { layer, page: query.page });
  const list = ({ items }) => items.length > 0 && h("ol.events", {}, items.map(eventItem));
  const choices = Object.keys(LAYERS).map((name) => choiceLink("timeline", { layer: name }, t(name), name === layer));
  const sections = [
    section(t(layer === "fact" ? "Events and changes" : LAYERS[layer]), list(dated)),
    section(t("Undated"), list(undated)),
  ].filter(Boolean);
  return [
    heading(t("Timeline"), h("nav.choice", {}, choices)),
    sections.length ? sections : quiet(t("Nothing here.")),
    pager("timeline", query, dated.more || undated.more),
  ];
}

async function cardView(query) {
  const card = await load("card", { ...cardQuery(query.a, query.b), page: query.page });
  const [a, b] = card.entities;
  const linkText = ({ outward, label }) => (
    (outward ? [a, b] : [b, a]).map((entity) => entityName(entity.name)).join(label ? ` → ${label} → ` : " — "));
  const lines = [
    ...card.links.map(linkText),
    ...card.shared.map(([field, value]) => `${field}: ${value}`),
    card.common.length > 0 && `${t("Both linked to")}: ${card.common.map(entityName).join(", ")}`,
  ];
  const sections = [
    section(t("What they share"), lines.filter(Boolean).map((line) => h("p.says", {}, line))),
    ...layerSections((layer) => card.claims[layer].items, { named: true }),
    section(t("Follow-ups"), card.followups.map((item) => followupItem(item))),
    section(t("Captures"), card.captures.map(hitItem)),
  ].filter(Boolean);
  return [
    heading([entityLink(a.id, a.name), " · ", entityLink(b.id, b.name)]),
    sections.length ? sections : quiet(t("Nothing here.")),
    pager("card", query, Object.values(card.claims).some((list) => list.more)),
  ];
}

async function capturesView(query) {
  const { items, more } = await load("captures", query);
  return [
    heading(t("Captures"), orderChoice("captures")),
    items.length ? h("section.panel", {}, items.map(hitItem)) : quiet(t("Nothing here.")),
    pager("captures", query, more),
  ];
}
