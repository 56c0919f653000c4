// A capture's whole text, with its quotes or a hit's words marked.
// A browser is slow to lay out millions of characters, so a longer text than this is shown a stretch at a time.
const STRETCH_CHARACTERS = 200_000;

function quotedRanges(parts) {
  const ranges = [];
  let start = 0;
  for (const part of parts) {
    const end = start + Array.from(part.text).length;
    if (part.marked) ranges.push([start, end]);
    start = end;
  }
  return ranges;
}

// The ranges that `hitAddress` wrote. Any that is out of order is dropped, since it would repeat some of the text.
function rangesInAddress(marks) {
  const ranges = [];
  for (const [, start, end] of marks.matchAll(/(\d+)-(\d+)/g)) {
    const isInOrder = Number(start) >= (ranges.at(-1)?.[1] ?? 0) && Number(end) >= Number(start);
    if (isInOrder) ranges.push([Number(start), Number(end)]);
  }
  return ranges;
}

function verbatimText(parts, marks) {
  const characters = Array.from(parts.map((part) => part.text).join(""));
  const ranges = marks ? rangesInAddress(marks) : quotedRanges(parts);
  const firstMark = ranges[0]?.[0] ?? 0;
  let start = Math.max(0, Math.min(firstMark - STRETCH_CHARACTERS / 2, characters.length - STRETCH_CHARACTERS));
  let end = start + STRETCH_CHARACTERS;
  const frame = h("div");

  function draw() {
    const inStretch = ranges.filter(([from, to]) => to >= start && from < end)
      .map(([from, to]) => [Math.max(from, start) - start, to - start]);
    frame.replaceChildren(h("div", {},
      start > 0 && moreButton("earlier-text", "↑ " + t("Show earlier text"), showEarlier),
      h("div.verbatim", {}, withHighlights(characters.slice(start, end), inStretch)),
      end < characters.length && moreButton("more-text", "↓ " + t("Show more text"), showMore)));
  }

  function showEarlier() {
    const { bottom } = frame.getBoundingClientRect();
    start = Math.max(0, start - STRETCH_CHARACTERS);
    draw();
    scrollBy(0, frame.getBoundingClientRect().bottom - bottom);
  }

  function showMore() {
    const scroll = scrollY;
    end += STRETCH_CHARACTERS;
    draw();
    scrollTo(0, scroll);
  }

  draw();
  return frame;
}
