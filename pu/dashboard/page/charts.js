// The drawing of an entity's neighbourhood.
const NEIGHBOURS_DRAWN = 8;

function graphNode({ name }, [x, y], radius, labelAbove = false) {
  const isWide = /[\u2e80-\ud7ff]/.test(name); // Chinese, Japanese and Korean characters take twice the room.
  const label = clipped(entityName(name), isWide ? 6 : 13);
  return [
    svgElement("title", {}, name),
    svgElement("circle", { cx: x, cy: y, r: radius }),
    svgElement("text", { x, y: labelAbove ? y - radius - 6 : y + radius + 15 }, label),
  ];
}

function neighbourhood(entity, everyone) {
  const neighbours = everyone.slice(0, NEIGHBOURS_DRAWN);
  const isRing = neighbours.length > 2;
  const [width, height] = [340, isRing ? 250 : 90];
  const [x, y] = [neighbours.length === 1 ? width / 3 : width / 2, height / 2];
  const places = neighbours.map((_, place) => {
    const angle = (2 * Math.PI * place) / neighbours.length - (isRing ? Math.PI / 2 : 0);
    return [x + 116 * Math.cos(angle), y + (height / 2 - 30) * Math.sin(angle)];
  });
  const frame = { class: "graph", viewBox: `0 0 ${width} ${height}`, role: "group", "aria-label": t("Neighbourhood") };
  return svgElement("svg", frame,
    places.map(([x2, y2]) => svgElement("line", { x1: x, y1: y, x2, y2 })),
    svgElement("g", { class: "centre" }, graphNode(entity, [x, y], 11)),
    neighbours.map((one, place) => svgElement("a", { href: address("entity", { id: one.id }) },
      graphNode(one, places[place], 7, places[place][1] < y - 1))));
}
