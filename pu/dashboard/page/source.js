// One capture in its conversation or day: its words or its file, where it came from, and the claims that quote it.
function provenance(capture, related) {
  const links = (...ids) => ids[0] && ids.map((id) => [link("source", { id }, id.slice(0, 8)), " "]);
  const rows = {
    "Said": formatMoment(capture.at),
    "Recorded": formatMoment(capture.recorded),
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

function readingLinks(capture, { session }) {
  return h("p.reading-links", {},
    session && link("journal", { session, around: capture.id }, t("Read this conversation")),
    capture.at && link("journal", { since: dayOf(capture) }, t("Read that day")));
}

async function sourceView(query) {
  const [{ capture, parts, cut, claim, claims, related }, surroundings] = await Promise.all([
    load("source", { id: query.id, claim: query.claim, whole: 1 }),
    load("surroundings", { id: query.id }),
  ]);
  const resting = [claim, ...claims.filter((one) => one.id !== claim?.id)].filter(Boolean);
  const titles = { ...LAYERS, fact: "What rests on it" };
  const body = h("div", {},
    capture.media ? attachment(capture) : verbatimText(parts, query.marks),
    capture.damaged && damagedWords(),
    cut && quiet(t("Only part of this long text is shown.")),
    related.attached_to.map(attachment),
    sourceActions(capture));
  const opened = { id: capture.id, body, attachments: related.attached_to.map((one) => one.id) };
  return [
    heading(t("Source"),
      quiet(joinWithDots(speaker(capture), capture.id.slice(0, 8))),
      capture.masked && tag(t("masked"))),
    h("div.source", {},
      entryList(surroundings, opened),
      h("aside.side", {},
        layerSections((layer) => resting.filter((one) => one.layer === layer), { named: true }, titles),
        section(t("Details"), provenance(capture, related), readingLinks(capture, surroundings.selection)))),
  ];
}
