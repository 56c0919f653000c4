// An entity's card, and the slider that shows it at any moment: as it was known then, or as it was true then.
const CLOCKS = { recorded: "What I knew then", valid: "What was true then" };
const NOW = "";
const UNAPPLIED_SHOWN = 3;

function fieldItem({ name, current, chain, earlier, flags }, readOnly) {
  const item = (claim) => claimItem(claim, { inField: true, readOnly });
  const notApplied = chain.filter((claim) => claim.status === "PROPOSED" || claim.status === "REJECTED");
  return h("div.field", { "data-field": name },
    h("h3", {}, name),
    h("div", {},
      current ? chain.filter((claim) => claim.current && claim.value !== null).map(item) : h("p.says.quiet", {}, t("no value")),
      flags.map((flag) => withActions(doubt(flag.value), !readOnly && claimActions(flag))),
      notApplied.slice(0, UNAPPLIED_SHOWN).map((claim) => h("div.aside", {}, item(claim))),
      chain.length > (current ? 1 : 0) && h("details.chain", {},
        h("summary", {}, t("History ({0})", chain.length + earlier)),
        h("ol", {}, chain.map((claim) => h("li", {}, item(claim)))),
        earlier > 0 && quiet(t("{0} earlier; see pu history", earlier)))));
}

// Calls `redraw`, and opens again the histories that were open before it.
function keepingHistoriesOpen(container, redraw) {
  const fieldOf = (chain) => chain.closest(".field").dataset.field;
  const opened = [...container.querySelectorAll(".chain[open]")].map(fieldOf);
  redraw();
  for (const chain of container.querySelectorAll(".chain")) chain.open = opened.includes(fieldOf(chain));
}

function neighbourSection({ entity, neighbours }) {
  const item = (one) => h("li", {},
    entityLink(one.id, one.name),
    h("span.when", {}, one.how),
    link("card", cardQuery(entity.id, one.id), t("What they share")));
  return neighbours.length > 0
    && section(t("Neighbourhood"), neighbourhood(entity, neighbours), h("ul.neighbours", {}, neighbours.map(item)));
}

function dossierColumns(dossier, query) {
  if (!dossier) return [h("section.panel.across", {}, quiet(t("Not known yet at this moment.")))];
  const readOnly = Boolean(query.at);
  const items = (claims) => claims.map((claim) => claimItem(claim, { readOnly }));
  const known = [
    section(t("Fields"), dossier.fields.map((field) => fieldItem(field, readOnly))),
    section(t("Proposed changes"), items(dossier.proposals)),
    section(t("Open doubts"), items(dossier.flags)),
    ...layerSections((layer) => dossier.statements[layer], { readOnly }),
    section(t("Notes"), items(dossier.notes)),
    section(t("Turned down or ended"), items(dossier.set_aside)),
  ].filter(Boolean);
  return [
    h("div", {},
      known.length ? known : h("section.panel", {}, quiet(t("Nothing here."))),
      pager("entity", query, dossier.more)),
    h("div", {},
      neighbourSection(dossier),
      section(t("Follow-ups"), dossier.followups.map((item) => followupItem(item, { readOnly })))),
  ];
}

// The moments at which the slider can stop. On the valid clock some may be in the future, and come after NOW.
function sliderMoments(clock, stops) {
  const isAhead = (at) => clock === "valid" && Date.parse(at) > Date.now();
  return [...stops[clock].filter((at) => !isAhead(at)), NOW, ...stops[clock].filter(isAhead)];
}

// The index of the last moment that is not after `at`, or -1. A day without a time means the end of that day.
function sliderPosition(at, moments) {
  if (moments.includes(at)) return moments.indexOf(at);
  const time = Date.parse(at.includes("T") ? at : at + "T23:59:59.999");
  return moments.findLastIndex((stop) => (stop === NOW ? Date.now() : Date.parse(stop)) <= time);
}

function timePanel(moments, query, onMove) {
  const dayOrNow = (at) => (at === NOW ? t("Now") : formatDay(at));
  const readout = h("output", {});
  const picker = h("input", { type: "date", "aria-label": t("Go to a day") });
  const slider = h("input", {
    type: "range", id: "slider", min: 0, max: moments.length - 1, list: "stops", "aria-label": t("Moment"),
  });
  const clocks = h("nav.choice", {});
  const showMoment = (at) => {
    slider.value = Math.max(sliderPosition(at, moments), 0);
    slider.setAttribute("aria-valuetext", dayOrNow(at));
    readout.textContent = dayOrNow(at);
    picker.value = at === NOW ? "" : formatDay(at);
    clocks.replaceChildren(...Object.entries(CLOCKS).map(([clock, title]) => (
      choiceLink("entity", { id: query.id, clock, at }, t(title), clock === query.clock))));
  };
  const move = (at) => {
    showMoment(at);
    onMove(at);
  };
  slider.addEventListener("input", () => move(moments[slider.value]));
  // While a year is being typed, the field passes through 0002, 0020 and 0202.
  picker.addEventListener("change", () => picker.value >= "1000" && move(picker.value));
  showMoment(query.at);
  return h("section.panel.time", {},
    h("div.row", {}, clocks, h("div.actions", {}, readout, picker)),
    slider,
    h("datalist", { id: "stops" }, moments.map((_, place) => h("option", { value: place }))),
    h("div.ends", {}, [moments[0], moments.at(-1)].map((at) => h("span", {}, dayOrNow(at)))));
}

function entityTitle({ name, type, aliases, private: isPrivate }) {
  const also = aliases.length > 0 && t("also {0}", aliases.join(", "));
  const about = joinWithDots(t(type ?? "untyped"), also, isPrivate && t("private"));
  return h("div.title.named", {}, avatar(name), h("div", {}, h("h1", {}, entityName(name)), quiet(about)));
}

async function entityView({ id, page, at = NOW, clock }) {
  const opened = { id, clock: clock === "valid" ? "valid" : "recorded", at, page };
  const [present, stops] = await Promise.all([load("entity", { id, page }), load("stops", { id })]);
  const moments = sliderMoments(opened.clock, stops);
  const card = h("div.columns", { id: "card" });

  async function dossierAt(query) {
    // An exported page holds one card for each stop, which is the card until the next.
    const when = EXPORTED ? moments[sliderPosition(query.at, moments)] : query.at;
    if (when === undefined) return null;
    return (await load("entity", when === NOW ? { id, page: query.page } : { ...query, at: when })).dossier;
  }

  // One request at a time, for wherever the slider is by then: a fast drag must not queue a card for every stop.
  let wanted = opened;
  async function loadCardAt(to) {
    wanted = { ...opened, at: to, page: "" };
    if (card.ariaBusy === "true") return;
    card.ariaBusy = "true";
    try {
      for (let drawnFor; drawnFor !== wanted;) {
        drawnFor = wanted;
        const columns = dossierColumns(await dossierAt(drawnFor), drawnFor);
        keepingHistoriesOpen(card, () => card.replaceChildren(...columns));
      }
      if (isShowing(card)) history.replaceState(null, "", address("entity", wanted));
    } catch (error) {
      card.replaceChildren(h("section.panel.across", { role: "alert" }, error.message));
    }
    card.ariaBusy = "false";
  }

  card.append(...dossierColumns(at === NOW ? present.dossier : await dossierAt(opened), opened));
  // Only the owner can be named before anything is known of them.
  const entity = present.dossier?.entity ?? { name: "me", type: "person", aliases: [] };
  return [entityTitle(entity), moments.length > 1 && timePanel(moments, opened, loadCardAt), card];
}
