// An entity's card, and the slider that rebuilds it at any moment on either clock.
function fieldItem(field, fixed) {
  const { current, chain } = field;
  const aside = chain.filter((claim) => claim.status === "PROPOSED" || claim.status === "REJECTED");
  return h("div.field", { "data-field": field.name },
    h("h3", {}, field.name),
    h("div", {},
      current ? claimItem(current, { field: false, fixed }) : h("p.says.quiet", {}, t("no value")),
      field.flags.map((flag) => h("div.row", {}, h("p.doubt", {}, flag.value), h("div.actions", {}, !fixed && claimActions(flag)))),
      aside.slice(0, 3).map((claim) => h("div.aside", {}, claimItem(claim, { field: false, fixed }))),
      chain.length > (current ? 1 : 0) && h("details.chain", {},
        h("summary", {}, t("History ({0})", chain.length + field.earlier)),
        h("ol", {}, chain.map((claim) => h("li", {}, claimItem(claim, { field: false, fixed })))),
        field.earlier > 0 && quiet(t("{0} earlier; see pu history", field.earlier)))));
}

function dossierBody(dossier, query) {
  if (!dossier) return [h("section.panel", {}, quiet(t("Not known yet at this moment.")))];
  const fixed = Boolean(query.at);
  const items = (claims) => claims.map((claim) => claimItem(claim, { fixed }));
  const shared = dossier.neighbours.map((one) => h("li", {},
    entityLink(one.id, one.name), h("span.when", {}, one.how), link("card", cardQuery(dossier.entity.id, one.id), t("What they share"))));
  return [
    h("div.wide", {},
      section(t("Fields"), dossier.fields.map((field) => fieldItem(field, fixed))),
      section(t("Proposed changes"), items(dossier.proposals)),
      section(t("Open doubts"), items(dossier.flags)),
      layers(dossier.statements, { fixed }),
      section(t("Notes"), items(dossier.notes)),
      section(t("Turned down or ended"), items(dossier.set_aside)),
      pager("entity", query, dossier.more)),
    h("div.narrow", {},
      section(t("Neighbourhood"), shared.length > 0 && [neighbourhood(dossier.entity, dossier.neighbours), h("ul.neighbours", {}, shared)]),
      section(t("Follow-ups"), dossier.followups.map((item) => followupItem(item, fixed)))),
  ];
}

function timeSlider(stops, query, moved) {
  const clock = query.clock === "valid" ? "valid" : "recorded";
  const now = Date.now();
  // The empty stop is the present. On the valid clock, a value that is still to come lies beyond it.
  const ahead = clock === "valid" ? stops.valid.filter((at) => Date.parse(at) > now) : [];
  const moments = [...stops[clock].filter((at) => !ahead.includes(at)), "", ...ahead];
  const placeOf = (at) => {
    if (moments.includes(at)) return moments.indexOf(at);
    return moments.findLastIndex((stop) => (stop ? Date.parse(stop) : now) <= new Date(at.includes("T") ? at : at + "T23:59:59.999"));
  };
  const label = h("output", {});
  const slider = h("input", { type: "range", id: "slider", min: 0, max: moments.length - 1, "aria-label": t("Moment") });
  const picker = h("input", { type: "date", "aria-label": t("Go to a day") });
  const settle = (at) => {
    slider.value = Math.max(placeOf(at), 0);
    label.textContent = at ? day(at) : t("Now");
    slider.setAttribute("aria-valuetext", label.textContent);
    picker.value = at ? day(at) : "";
  };
  // An exported page holds one card for each stop, which is the card until the next.
  const go = (at) => { settle(at); moved({ ...query, page: "", clock, at }, HELD ? moments[placeOf(at)] : at); };
  slider.addEventListener("input", () => go(moments[slider.value]));
  picker.addEventListener("change", () => picker.value >= "1000" && go(picker.value));
  settle(query.at ?? "");
  const choice = (name, title) => h("a", { href: address("entity", { id: query.id, clock: name }), "aria-current": clock === name && "true" }, t(title));
  const node = h("section.panel.time", {},
    h("div.row", {}, h("nav.choice", {}, choice("recorded", "What I knew then"), choice("valid", "What was true then")), h("div.actions", {}, label, picker)),
    slider,
    h("div.ends", {}, [moments[0], moments.at(-1)].map((at) => h("span", {}, at ? day(at) : t("Now")))));
  return { node, start: () => moved({ ...query, clock }, HELD ? moments[placeOf(query.at ?? "")] : query.at ?? "") };
}

async function entityView(query) {
  const [{ dossier }, stops] = await Promise.all([ask("entity", { id: query.id, page: query.page }), ask("stops", { id: query.id })]);
  const body = h("div.columns", { id: "card" });
  let latest = 0;
  const moved = async (place, at) => {
    const turn = ++latest;
    const opened = [...body.querySelectorAll("details[open]")].map((chain) => chain.closest(".field").dataset.field);
    try {
      const frame = at === undefined ? null : at ? (await ask("entity", { id: query.id, clock: place.clock, at, page: place.page })).dossier : dossier;
      if (turn !== latest) return;
      body.replaceChildren(...dossierBody(frame, place));
      for (const field of body.querySelectorAll(".field")) field.querySelector("details")?.toggleAttribute("open", opened.includes(field.dataset.field));
      if (body.isConnected) history.replaceState(null, "", address("entity", place));
    } catch (error) {
      toast(error.message);
    }
  };
  const slider = timeSlider(stops, query, moved);
  await slider.start();
  const entity = dossier?.entity ?? { name: "me", type: "person", aliases: [] };
  return [
    h("div.title", {}, h("span.avatar", { "aria-hidden": "true" }, Array.from(entityName(entity.name))[0].toUpperCase()),
      h("div", {}, h("h1", {}, entityName(entity.name)),
        quiet([t(entity.type ?? "untyped"), entity.aliases.length > 0 && t("also {0}", entity.aliases.join(", ")), entity.private && t("private")].filter(Boolean).join(" · ")))),
    slider.node, body,
  ];
}
