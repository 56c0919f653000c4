// The views of captures in an exported page, worked out as recall/journal.py, calendar.py and browse.py do.
const CAPTURES_A_PAGE = 40;
const NEIGHBOURS_EACH_SIDE = 5;
const LATEST_CAPTURES = 8;
const JOURNAL_ENTRY_CHARACTERS = 2000;
const PASSAGE_CHARACTERS = 400;
const RELATIONS = ["attached_to", "corrects", "derived_from"];

// The reader's own day for an instant, and the first day of a month or a year.
const firstDayOf = (when) => `${formatDay(when)}-01-01`.slice(0, "2024-03-05".length);

// In the order that they were said. `place` is each one's index.
const heldCaptures = once(() => heldData("captures").flat().map((row, place) => (
  Object.assign(row, { place, day: row.at && firstDayOf(row.at) }))));
const heldCapturesById = once(() => new Map(heldCaptures().map((row) => [row.id, row])));
const heldCapture = (id) => heldCapturesById().get(id);

// A capture as a list shows it: so many characters of its text, from `start`.
function passageOf(row, width, start = 0) {
  const { claims, quoted, ...hit } = row;
  const characters = Array.from(row.text);
  const text = characters.slice(start, start + width).join("");
  return { ...hit, text, start, length: characters.length, marks: [] };
}

// One that is dated in the future sorts as when it was recorded, so that it does not bury newer ones.
const timeListed = (row) => Date.parse(row.future || !row.at ? row.recorded : row.at);
const capturesLatestFirst = once(() => {
  const rows = heldCaptures().filter((row) => !row.future);
  for (const row of heldCaptures().filter((one) => one.future)) {
    const last = rows.findLastIndex((other) => timeListed(other) <= timeListed(row));
    rows.splice(last + 1, 0, row);
  }
  return rows.reverse();
});

function exportedLatest({ page = 0 }) {
  const end = (Number(page) + 1) * CAPTURES_A_PAGE;
  const latestFirst = capturesLatestFirst();
  const items = latestFirst.slice(end - CAPTURES_A_PAGE, end).map((row) => passageOf(row, PASSAGE_CHARACTERS));
  return { items, more: latestFirst.length > end };
}

function isFrom(row, { speaker: name, source }) {
  const isSpeaker = !name || row.speaker?.toLowerCase() === name.toLowerCase() || (name === "me" && row.role === "user");
  const isSource = !source || (row.batch ?? "direct") === source;
  return isSpeaker && isSource;
}

// A conversation is read whole. Otherwise the captures with a date and those without are read apart.
function isSelected(row, selection) {
  if (selection.session && row.session !== selection.session) return false;
  const isDatedAsAsked = selection.undated ? !row.at : Boolean(row.at || selection.session);
  return isDatedAsAsked && isFrom(row, selection);
}

// So many of the selected captures before the first for which `isOnward` holds, and so many from it onward.
function stretchOf(selection, isOnward, before, onward) {
  const selected = heldCaptures().filter((row) => isSelected(row, selection));
  const found = selected.findIndex(isOnward);
  const middle = found < 0 ? selected.length : found;
  const [start, end] = [Math.max(middle - before, 0), middle + onward];
  return {
    entries: selected.slice(start, end).map((row) => passageOf(row, JOURNAL_ENTRY_CHARACTERS)),
    earlier: start > 0,
    later: end < selected.length,
    selection,
  };
}

function stretchAround(selection, capture, eachSide) {
  return stretchOf(selection, (row) => row.place >= capture.place, eachSide, 1 + eachSide);
}

function exportedJournal({ since, before, after, around, speaker: name, source, session, undated }) {
  const selection = { speaker: name, source, session, undated: Boolean(undated) };
  if (since) return stretchOf(selection, (row) => (row.day ?? row.recorded) >= since, 0, CAPTURES_A_PAGE);
  const id = before ?? after ?? around;
  if (!id) return stretchOf(selection, (row) => row.future, LATEST_CAPTURES, 0);
  const capture = heldCapture(id);
  if (!capture) return notExported();
  if (before) return stretchOf(selection, (row) => row.place >= capture.place, CAPTURES_A_PAGE, 0);
  if (after) return stretchOf(selection, (row) => row.place > capture.place, 0, CAPTURES_A_PAGE);
  return stretchAround(selection, capture, CAPTURES_A_PAGE / 2);
}

// An import may give each note a session of its own, which the note's versions and attachments then share.
function isInConversation({ session }) {
  const isTurn = (row) => row.session === session && !RELATIONS.some((relation) => row[relation]);
  return Boolean(session) && heldCaptures().filter(isTurn).length > 1;
}

function exportedSurroundings({ id }) {
  const capture = heldCapture(id);
  if (!capture) return notExported();
  const selection = isInConversation(capture) ? { session: capture.session } : { undated: !capture.at };
  return stretchAround(selection, capture, NEIGHBOURS_EACH_SIDE);
}

const monthOfDay = (day) => day.slice(0, "2024-03".length);

function countedPeriods(periods) {
  const counts = new Map();
  for (const period of periods) counts.set(period, (counts.get(period) ?? 0) + 1);
  return [...counts].map(([period, captures]) => ({ period, captures }));
}

function exportedCalendar(query) {
  const selected = heldCaptures().filter((row) => isFrom(row, query));
  const dated = selected.filter((row) => row.day);
  const latestUpToNow = dated.findLast((row) => !row.future) ?? dated[0];
  const within = query.month ? firstDayOf(query.month) : latestUpToNow?.day;
  const month = within ? monthOfDay(within) : null;
  const days = dated.map((row) => row.day);
  return {
    months: countedPeriods(days.map(monthOfDay)),
    month,
    days: countedPeriods(days.filter((day) => monthOfDay(day) === month)),
    undated: selected.length - dated.length,
  };
}

// The text in parts, with those inside these ranges of characters marked. The ranges may overlap.
function splitAtQuotes(text, ranges) {
  const characters = Array.from(text);
  const part = (start, end, marked) => ({ text: characters.slice(start, end).join(""), marked });
  const parts = [];
  let done = 0;
  for (const range of ranges.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    const start = Math.max(range.start, done);
    parts.push(part(done, start, false), part(start, range.end, true));
    done = Math.max(start, range.end);
  }
  return [...parts, part(done, characters.length, false)].filter((one) => one.text);
}

// However long the text is, it is given whole.
function exportedSource({ id, claim: claimId }) {
  const row = heldCapture(id);
  if (!row) return notExported();
  const { claims: resting = [], quoted = [], text, ...capture } = row;
  const claims = withSharedClaims(resting);
  const claim = claims.find((one) => one.id === claimId) ?? null;
  const ranges = quoted.filter((range) => !claim || range.claim === claim.id);
  const relatedBy = (relation) => [relation, heldCaptures().filter((other) => other[relation] === id)];
  return {
    capture,
    parts: capture.media ? [] : splitAtQuotes(text, ranges),
    cut: false,
    claim,
    claims,
    related: Object.fromEntries(RELATIONS.map(relatedBy)),
  };
}
