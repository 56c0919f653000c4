// The answer to a question: facts, then what was said, then associations.
const factDates = (when) => when.replace(/(since|as of|until) (\S+)/g, (_, word, date) => t(`${word} {0}`, date));

function waitingChangeItem({ value, when }) {
  return h("p.says", {},
    h("a", { href: address("waiting") }, tag(t("waiting for you"), "proposed")),
    h("span.value", {}, value ?? t("(unset)")),
    h("span.when", {}, factDates(when)));
}

function totalLine({ hits, total, intent }) {
  const sentences = [
    total > 0 && t("Notes shown: {0} of {1}.", formatCount(hits.length), formatCount(total)),
    total > 0 && intent === "all" && t("This counts notes, not events."),
  ];
  return sentences.some(Boolean) && quiet(sentences.filter(Boolean).join(" "));
}

function factItem(fact) {
  return h("article.claim", {},
    h("p.says", {},
      entityLink(fact.entity, fact.entity),
      fieldLabel(fact.field),
      h("span.value", {}, fact.value),
      h("span.when", {}, factDates(fact.when))),
    fact.waiting.map(waitingChangeItem),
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
  const answer = await load("ask", query);
  const { facts, hits, associations, leads } = answer;
  const said = hits.every((hit) => hit.weak) ? t("No note has these words; nearest in meaning") : t("What was said");
  const nearby = (leads?.entities ?? []).map((name) => h("span.chip", {}, entityLink(name, name)));
  return [
    heading(query.q),
    EXPORTED && h("p.notice", {}, t("This copy searches only for the exact words, in the captures that it holds.")),
    !facts.length && !hits.length && h("section.panel", {},
      quiet(t("No words matched, which does not mean that it never happened.")),
      h("p.chips", {}, nearby)),
    Object.entries({ ...LAYERS, fact: "Facts" }).map(([layer, title]) => (
      section(t(title), facts.filter((fact) => fact.layer === layer).map(factItem)))),
    section(said, hits.map(hitItem)),
    totalLine(answer),
    section(t("Associations: candidates, not answers"), associations.map(associationItem)),
  ];
}
