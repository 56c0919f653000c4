// One capture: its words or its file, where it came from, and the claims that quote it.
function attachment({ id, name, media, size }) {
  const file = fileAddress(id);
  const isPicture = file && /^image\/(png|jpeg|gif|webp)$/.test(media);
  return h("figure.attachment", {},
    isPicture && h("img", { src: file, alt: name ?? "", onerror: (event) => event.target.remove() }),
    h("figcaption", {},
      link("source", { id }, name),
      ` · ${formatBytes(size)}`,
      !EXPORTED && [" · ", h("a", { href: file, download: name ?? true }, t("Save the file"))]));
}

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

async function sourceView(query) {
  const { capture, parts, cut, claim, claims, related, turns } = await load("source", query);
  const isRelayed = capture.via === "agent";
  const marks = [capture.private && "private", capture.masked && "masked", isRelayed && "relayed by an agent"];
  const words = parts.map((part) => (part.marked ? h("mark", {}, part.text) : part.text));
  const resting = [claim, ...claims.filter((one) => one.id !== claim?.id)].filter(Boolean);
  const titles = { ...LAYERS, fact: "What rests on it" };
  return [
    heading(t("Source"),
      quiet(joinWithDots(speaker(capture), capture.id.slice(0, 8))),
      marks.filter(Boolean).map((mark) => tag(t(mark)))),
    h("section.panel", {},
      capture.media ? attachment(capture) : h("div.verbatim", {}, words),
      capture.damaged && doubt(t("These words are damaged, and are not shown.")),
      cut && quiet(t("Only part of this long text is shown.")),
      related.attached_to.map(attachment),
      sourceActions(capture),
      provenance(capture, related)),
    layerSections((layer) => resting.filter((one) => one.layer === layer), { named: true }, titles),
    section(t("Around it"), turns.map(hitItem)),
  ];
}
