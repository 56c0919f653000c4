// The slider that shows an entity's card at any moment: as it was known then, or as it was true then.
const CLOCKS = { recorded: "What I knew then", valid: "What was true then" };
const NOW = "";

// The moments at which the slider can stop. On the valid clock some may be in the future, and come after NOW.
function sliderMoments(clock, stops) {
  const isAhead = (at) => clock === "valid" && Date.parse(at) > Date.now();
  return [...stops[clock].filter((at) => !isAhead(at)), NOW, ...stops[clock].filter(isAhead)];
}

// In milliseconds. A day without a time means the end of that day.
const endOf = (at) => Date.parse(at.includes("T") ? at : at + "T23:59:59.999");

// The index of the last moment that is not after `at`, or -1.
function sliderPosition(at, moments) {
  if (moments.includes(at)) return moments.indexOf(at);
  const time = endOf(at);
  return moments.findLastIndex((stop) => (stop === NOW ? Date.now() : Date.parse(stop)) <= time);
}

// A stop's day. If another has the same day, its time too; and if the same minute, which of those it is.
function stopLabel(at, moments) {
  if (at === NOW) return t("Now");
  const stops = moments.filter((stop) => stop !== NOW);
  const sharing = (format) => stops.filter((stop) => format(stop) === format(at));
  if (!stops.includes(at) || sharing(formatDay).length === 1) return formatDay(at);
  const inMinute = sharing(formatMoment);
  return formatMoment(at) + (inMinute.length > 1 ? ` (${inMinute.indexOf(at) + 1}/${inMinute.length})` : "");
}

// The other clock has other stops, so the whole view is drawn again, and the focus is put back.
async function switchClock(event) {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  history.pushState(null, "", event.currentTarget.href);
  await render({ stay: true, focus: null });
  main.querySelector(".time [aria-current]")?.focus({ preventScroll: true });
}

function timePanel(moments, query, onMove) {
  const label = (at) => stopLabel(at, moments);
  const readout = h("output", {});
  const picker = h("input", { type: "date", "aria-label": t("Go to a day") });
  const slider = h("input", {
    type: "range", id: "slider", min: 0, max: moments.length - 1, list: "stops", "aria-label": t("Moment"),
  });
  const clocks = h("nav.choice", {});
  let shown;
  const showMoment = (at) => {
    shown = at;
    slider.value = Math.max(sliderPosition(at, moments), 0);
    slider.setAttribute("aria-valuetext", label(at));
    readout.textContent = label(at);
    picker.value = at === NOW ? "" : formatDay(at);
    clocks.replaceChildren(...Object.entries(CLOCKS).map(([clock, title]) => (
      choiceLink("entity", { id: query.id, clock, at }, t(title), clock === query.clock))));
    for (const choice of clocks.children) choice.addEventListener("click", switchClock);
  };
  const move = (at) => {
    showMoment(at);
    onMove(at);
  };
  slider.addEventListener("input", () => move(moments[slider.value]));
  // While a year is being typed, the field passes through 0002, 0020 and 0202.
  picker.addEventListener("change", () => picker.value >= "1000" && move(picker.value));
  // A date that is partly rubbed out is still being typed, until the field is left.
  for (const name of ["change", "keyup", "blur"]) {
    picker.addEventListener(name, () => {
      const isCleared = picker.value === "" && (name === "blur" || !picker.validity.badInput);
      if (isCleared && shown !== NOW) move(NOW);
    });
  }
  showMoment(query.at);
  return h("section.panel.time", {},
    h("div.row", {}, clocks, h("div.actions", {}, readout, picker)),
    slider,
    h("datalist", { id: "stops" }, moments.map((_, place) => h("option", { value: place }))),
    h("div.ends", {}, [moments[0], moments.at(-1)].map((at) => h("span", {}, label(at)))));
}
