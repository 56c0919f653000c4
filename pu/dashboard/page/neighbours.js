// An entity's neighbourhood: the picture, and every link and field that joins it to another, with its direction.
function connectionLine(entity, other, { label, kind, outward }) {
  const [from, to] = (outward ? [entity, other] : [other, entity]).map(({ name }) => entityName(name));
  return label ? `${from} → ${kind === "field" ? fieldName(label) : label} → ${to}` : `${from} — ${to}`;
}

// A link has no date but the one on which it was recorded. `isLater` says whether that is after the moment shown.
function neighbourSection({ entity, neighbours }, isLater) {
  if (!neighbours.length) return null;
  const isLaterLink = ({ recorded }) => recorded && isLater(recorded);
  const item = (one) => h("li", {},
    entityLink(one.id, one.name),
    link("card", cardQuery(entity.id, one.id), t("What they share")),
    one.connections.map((connection) => h("p.connection", {},
      h("span.when", {}, connectionLine(entity, one, connection)),
      isLaterLink(connection) && tag(t("recorded later, {0}", formatDay(connection.recorded))))));
  const pictured = neighbours.filter((one) => !one.connections.length || !one.connections.every(isLaterLink));
  return section(t("Neighbourhood"),
    pictured.length > 0 && neighbourhood(entity, pictured),
    pictured.length > NEIGHBOURS_DRAWN
      && h("p.caption", {}, t("The picture shows {0} of the {1} below.", NEIGHBOURS_DRAWN, neighbours.length)),
    h("ul.neighbours", {}, neighbours.map(item)));
}
