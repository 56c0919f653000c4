// A capture as an item of a list, and the marks and headings that it has wherever it is shown.
const MARKS_IN_ADDRESS = 20;

function hitMarks(hit) {
  return [
    hit.damaged && damagedTag(),
    hit.private && tag(t("private"), "private"),
    hit.media && tag(t("attachment")),
    hit.file && h("span", {}, t("from {0}", hit.file)),
    hit.relayed && h("span", {}, t("relayed by an agent")),
    hit.superseded && tag(t("superseded"), "proposed"),
    hit.earlier && !hit.superseded && tag(t("earlier"), "proposed"),
    hit.current && h("span", {}, t("now: {0}", hit.current)),
  ];
}

// An imported note's title, file and tags. They are no part of its words, and are set apart from them.
function noteHeading({ title, file_name: fileName, tags = [] }) {
  const saysMoreThanTitle = fileName && fileName.replace(/\.[^.]*$/, "") !== title;
  return (title || fileName || tags.length > 0) && h("span.note-heading", {},
    title && h("strong", {}, title),
    saysMoreThanTitle && h("small", {}, fileName),
    tags.map((name) => h("span.chip", {}, "#" + name)));
}

// The address says where the hit's words are in the whole text. With no words to mark, it gives where the passage is.
function hitAddress({ id, start = 0, marks = [] }) {
  const ranges = marks.length || !start ? marks.slice(0, MARKS_IN_ADDRESS) : [[0, 0]];
  return address("source", { id, marks: ranges.map(([from, to]) => `${start + from}-${start + to}`).join(".") });
}

function hitItem(hit) {
  const characters = Array.from(hit.text);
  const isPassage = hit.length !== undefined;
  const item = h("a.hit", { href: hitAddress(hit) },
    h("span.meta", {}, h("span", {}, joinWithDots(formatMoment(hit.at), speaker(hit))), hitMarks(hit)),
    noteHeading(hit),
    h("span.words", {},
      isPassage && hit.start > 0 && "…",
      withHighlights(characters, hit.marks ?? []),
      isPassage && hit.length > hit.start + characters.length && "…"));
  item.classList.toggle("outdated", Boolean(hit.superseded || hit.earlier));
  return item;
}

// A button that lengthens a list or a text. It is off while `lengthen` runs, so that nothing is added twice.
function moreButton(name, text, lengthen) {
  const onclick = async ({ currentTarget: button }) => {
    button.disabled = true;
    try {
      await lengthen();
    } catch (error) {
      toast(error.message);
    }
    button.disabled = false;
  };
  return h("button.more", { type: "button", "data-more": name, onclick }, text);
}
