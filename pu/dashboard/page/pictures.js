// The two drawings: activity over time, and an entity's neighbourhood.
function activityChart(periods) {
  const most = Math.max(1, ...periods.map((one) => one.captures));
  const bars = periods.map((one) => {
    const bar = h("span.bar", { title: `${one.period}: ${count(one.captures)}` });
    bar.style.height = `${one.captures ? Math.max(3, (100 * one.captures) / most) : 0}%`;
    return bar;
  });
  const ends = [...new Set([periods[0], periods[periods.length >> 1], periods.at(-1)])].map((one) => h("span", {}, one.period));
  const summary = `${t("Activity")}: ${periods[0].period} – ${periods.at(-1).period}`;
  return h("figure.chart", { role: "img", "aria-label": summary },
    h("span.most", {}, count(most)), h("div.bars", {}, bars), h("figcaption", {}, ends));
}

function shortName(name) {
  const characters = Array.from(entityName(name));
  return characters.length > 14 ? characters.slice(0, 13).join("") + "…" : characters.join("");
}

function neighbourhood(entity, neighbours) {
  const [width, height] = [340, neighbours.length > 2 ? 280 : 190];
  const [x, y] = [width / 2, height / 2 - 6];
  const places = neighbours.map((_, place) => {
    const angle = (2 * Math.PI * place) / neighbours.length + (neighbours.length > 2 ? -Math.PI / 2 : -0.4);
    return [x + 118 * Math.cos(angle), y + (height / 2 - 38) * Math.sin(angle)];
  });
  const node = (one, [cx, cy], radius) => [
    drawn("title", {}, one.name), drawn("circle", { cx, cy, r: radius }),
    drawn("text", { x: cx, y: cy + radius + 15 }, shortName(one.name)),
  ];
  return drawn("svg", { class: "graph", viewBox: `0 0 ${width} ${height}`, role: "group", "aria-label": t("Neighbourhood") },
    places.map(([x2, y2]) => drawn("line", { x1: x, y1: y, x2, y2 })),
    drawn("g", { class: "centre" }, node(entity, [x, y], 11)),
    neighbours.map((one, place) => drawn("a", { href: address("entity", { id: one.id }) }, node(one, places[place], 7))));
}
