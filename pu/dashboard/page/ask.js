// The answer to a question: facts, then what was said, then associations.
const HITS_A_PAGE = 10; // As in views.py.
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
  return sentences.some(Boolean) && h("p.quiet.total", {}, sentences.filter(Boolean).join(" "));
}

// The total counts the notes that tell of the whole topic. After a full page, there may be more that tell of a part.
function moreHitsButton({ hits }, query) {
  const page = Number(query.page ?? 0);
  const isPageFull = hits.length === HITS_A_PAGE * (page + 1);
  return isPageFull && moreButton("hits", t("More"), async () => {
    history.replaceState(null, "", address("ask", { ...query, page: page + 1 }));
    await render({ stay: true, focus: null });
    const shown = [...main.querySelectorAll(".answer .hit")];
    (shown[hits.length] ?? shown.at(-1))?.focus({ preventScroll: true });
  });
}

// A period's own notes come in order, with no score. If it has none, those near it are ranked.
const listsPeriod = ({ intent, hits }) => intent === "period" && !hits.some((hit) => hit.score);

function hitsTitle(answer) {
  if (listsPeriod(answer)) return t("From that period, oldest first");
  if (answer.intent === "period") return t("No note is from that period; nearest to it");
  return answer.hits.every((hit) => hit.weak) ? t("No note has these words; nearest in meaning") : t("What was said");
}

// As in the terminal, weak hits are set apart, unless they outrank every firm one.
function hitSections(answer) {
  const firstFirm = answer.hits.findIndex((hit) => !hit.weak);
  const isApart = (hit, index) => hit.weak && firstFirm >= 0 && index > firstFirm;
  const items = answer.hits.filter((hit, index) => !isApart(hit, index)).map((hit) => {
    const item = hitItem(hit);
    if (hit.weak && firstFirm >= 0) item.querySelector(".meta").append(tag(t("near in meaning")));
    return item;
  });
  if (firstFirm === 0 && !["period", "all"].includes(answer.intent)) items[0].classList.add("best");
  return h("div.answer", {},
    section(hitsTitle(answer), items),
    section(t("Only near in meaning"), answer.hits.filter(isApart).map(hitItem)));
}

function factItem(fact) {
  const quoted = fact.quote === null ? t("attachment") : h("q", {}, fact.quote);
  return h("article.claim", {},
    h("p.says", {},
      entityLink(fact.entity, fact.entity),
      fieldLabel(fact.field),
      h("span.value", {}, fact.value),
      h("span.when", {}, factDates(fact.when))),
    fact.waiting.map(waitingChangeItem),
    fact.flags.map(doubt),
    fact.source && h("a.quote", { href: address("source", { id: fact.source, claim: fact.id }) },
      fact.quote_damaged ? damagedTag() : quoted));
}

// A path names a capture or a claim by the start of its id. A reader knows it better by what the answer shows of it.
function pathStep(step, { facts, hits, associations }) {
  const [, kind, shortId] = step.match(/^(capture|claim) ([0-9a-f]{8})$/) ?? [];
  if (!kind) return entityName(step);
  const known = [...facts, ...hits, ...associations].find(({ id }) => id.startsWith(shortId));
  if (kind === "claim") return known?.value ?? known?.text ?? t("a statement");
  return known ? joinWithDots(formatDay(known.at), speaker(known)) : t("a note");
}

function associationItem(association, answer) {
  const { id, type, path, text } = association;
  const isCapture = type === "capture";
  const steps = path.slice(0, -1).map((step) => h("span.chip", {}, pathStep(step, answer)));
  const parts = [
    h("span.meta", {},
      isCapture && h("span", {}, joinWithDots(formatMoment(association.at), speaker(association))),
      association.private && tag(t("private"), "private"),
      h("span.path", {}, t("via"), steps)),
    h("span.words", {}, text),
  ];
  return isCapture ? h("a.hit", { href: address("source", { id }) }, parts) : h("div.hit", {}, parts);
}

function noMatchPanel(leads) {
  const links = [
    ...(leads?.entities ?? []).map((name) => entityLink(name, name)),
    ...(leads?.periods ?? []).map((since) => link("journal", { since }, periodName(since))),
  ];
  return h("section.panel", {},
    quiet(t("No words matched, which does not mean that it never happened.")),
    h("p.chips", {}, links.map((one) => h("span.chip", {}, one))));
}

async function askView(query) {
  if (!query.q) return [heading(t("Ask"), searchForm("ask", "Ask your memory", ""))];
  const answer = await load("ask", query);
  const { facts, hits, associations, leads, respelt = {} } = answer;
  return [
    heading(query.q),
    EXPORTED && h("p.notice", {}, t("This copy searches by words alone. The dashboard also knows synonyms and dates.")),
    Object.entries(respelt).map(([typed, meant]) => h("p.notice", {}, t("Reading {0} as {1}.", typed, meant))),
    !facts.length && !hits.length && noMatchPanel(leads),
    Object.entries({ ...LAYERS, fact: "Facts" }).map(([layer, title]) => (
      section(t(title), facts.filter((fact) => fact.layer === layer).map(factItem)))),
    hitSections(answer),
    totalLine(answer),
    moreHitsButton(answer, query),
    section(t("Associations: candidates, not answers"), associations.map((one) => associationItem(one, answer))),
  ];
}
