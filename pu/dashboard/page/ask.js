// The answer to a question: facts, then what was said, then associations.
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
    EXPORTED && h("p.notice", {}, t("This copy searches only for the exact words, in the captures that it holds.")),
    !facts.length && !hits.length && h("section.panel", {},
      quiet(t("No words matched, which does not mean that it never happened.")),
      h("p.chips", {}, nearby)),
    Object.entries({ ...LAYERS, fact: "Facts" }).map(([layer, title]) => (
      section(t(title), facts.filter((fact) => fact.layer === layer).map(factItem)))),
    section(t("What was said"), hits.map(hitItem)),
    section(t("Associations: candidates, not answers"), associations.map(associationItem)),
  ];
}
