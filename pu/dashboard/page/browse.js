// The views that lead down to the words. Each takes its address's query and gives the nodes to show.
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
      (precision === "approximate" ? "~" : "") + day(date),
      h("small", {}, dotted(t(precision), basis === "inferred" && t("inferred"))),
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
    ...layerSections((layer) => card.claims[layer].items),
    section(t("Follow-ups"), card.followups.map((item) => followupItem(item))),
    section(t("Captures"), card.captures.map(hitItem)),
  ].filter(Boolean);
  return [
    heading([entityLink(a.id, a.name), " · ", entityLink(b.id, b.name)]),
    sections.length ? sections : quiet(t("Nothing here.")),
    pager("card", query, Object.values(card.claims).some((list) => list.more)),
  ];
}

function attachment({ id, name, media, size }) {
  const file = fileAddress(id);
  const isPicture = file && /^image\/(png|jpeg|gif|webp)$/.test(media);
  return h("figure.attachment", {},
    isPicture && h("img", { src: file, alt: name ?? "", onerror: (event) => event.target.remove() }),
    h("figcaption", {},
      link("source", { id }, name),
      ` · ${bytes(size)}`,
      !HELD && [" · ", h("a", { href: file, download: name ?? true }, t("Save the file"))]));
}

function provenance(capture, related) {
  const links = (...ids) => ids[0] && ids.map((id) => [link("source", { id }, id.slice(0, 8)), " "]);
  const rows = {
    "Said": moment(capture.at),
    "Recorded": moment(capture.recorded),
    "Session": capture.session,
    "Corrects": links(capture.corrects),
    "Derived from": links(capture.derived_from),
    "Attached to": links(capture.attached_to),
    "Corrected by": links(...related.corrects.map((one) => one.id)),
    "Paraphrases": links(...related.derived_from.map((one) => one.id)),
    "SHA-256": h("code", {}, capture.sha256),
  };
  const given = Object.entries(rows).filter(([, value]) => value);
  return h("dl", {}, given.map(([label, value]) => [h("dt", {}, t(label)), h("dd", {}, value)]));
}

async function sourceView(query) {
  const { capture, parts, cut, claim, claims, related, turns } = await load("source", query);
  const isRelayed = capture.via === "agent";
  const marks = [capture.private && "private", capture.masked && "masked", isRelayed && "relayed by an agent"];
  const words = parts.map((part) => (part.marked ? h("mark", {}, part.text) : part.text));
  const resting = [claim, ...claims.filter((one) => one.id !== claim?.id)].filter(Boolean);
  const titles = { ...LAYERS, fact: "What rests on it" };
  return [
    heading(t("Source"),
      quiet(dotted(speaker(capture), capture.id.slice(0, 8))),
      marks.filter(Boolean).map((mark) => tag(t(mark)))),
    h("section.panel", {},
      capture.media ? attachment(capture) : h("div.verbatim", {}, words),
      capture.damaged && doubt(t("These words are damaged, and are not shown.")),
      cut && quiet(t("Only part of this long text is shown.")),
      related.attached_to.map(attachment),
      provenance(capture, related)),
    layerSections((layer) => resting.filter((one) => one.layer === layer), { named: true }, titles),
    section(t("Around it"), turns.map(hitItem)),
  ];
}

async function capturesView(query) {
  const { items, more } = await load("captures", query);
  return [
    heading(t("Captures")),
    items.length ? h("section.panel", {}, items.map(hitItem)) : quiet(t("Nothing here.")),
    pager("captures", query, more),
  ];
}

function factItem(fact) {
  const when = fact.when.replace(/(since|as of|until) (\S+)/g, (_, word, date) => t(`${word} {0}`, date));
  return h("article.claim", {},
    h("p.says", {},
      entityLink(fact.entity, fact.entity),
      fieldLabel(fact.field),
      h("span.value", {}, fact.value),
      h("span.when", {}, when)),
    fact.flags.map(doubt),
    fact.source && h("a.quote", { href: address("source", { id: fact.source, claim: fact.id }) },
      fact.quote === null ? t("attachment") : h("q", {}, fact.quote)));
}

function associationItem({ id, type, path, text }) {
  const steps = path.slice(0, -1).map((step) => h("span.chip", {}, step));
  const parts = [h("span.path", {}, steps), h("span.words", {}, text)];
  return type === "capture" ? h("a.hit", { href: address("source", { id }) }, parts) : h("div.hit", {}, parts);
}

async function askView(query) {
  if (!query.q) return [heading(t("Ask"), searchForm("ask", "Ask your memory", ""))];
  const { facts, hits, associations, leads } = await load("ask", query);
  const nearby = (leads?.entities ?? []).map((name) => h("span.chip", {}, entityLink(name, name)));
  return [
    heading(query.q),
    HELD && h("p.notice", {}, t("This copy searches only for the exact words, in the captures that it holds.")),
    !facts.length && !hits.length && h("section.panel", {},
      quiet(t("No words matched, which does not mean that it never happened.")),
      h("p.chips", {}, nearby)),
    Object.entries({ ...LAYERS, fact: "Facts" }).map(([layer, title]) => (
      section(t(title), facts.filter((fact) => fact.layer === layer).map(factItem)))),
    section(t("What was said"), hits.map(hitItem)),
    section(t("Associations: candidates, not answers"), associations.map(associationItem)),
  ];
}
