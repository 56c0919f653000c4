// The search of an exported page: captures with any word of the question, ranked by BM25, and facts with all of them.
const BM25_SATURATION = 1.2;
const BM25_LENGTH_WEIGHT = 0.5;
const SUPERSEDED_WEIGHT = 0.7;
const MOST_FACTS = 5;
const PASSAGE_LEAD_IN = 100;
const MOST_MARKS_WEIGHED = 200;

// For each term, the places of the captures that hold it, with a place repeated for each time that it occurs.
const searchIndex = once(() => {
  const postings = new Map();
  const lengths = heldCaptures().map((row) => {
    const terms = termsOf([row.speaker, row.title, row.file_name, ...(row.tags ?? []), row.text].join(" "));
    for (const term of terms) {
      if (!postings.has(term)) postings.set(term, []);
      postings.get(term).push(row.place);
    }
    return terms.length;
  });
  return { postings, lengths, averageLength: lengths.reduce((sum, length) => sum + length, 0) / lengths.length };
});

function occurrencesOf(term) {
  const counts = new Map();
  for (const place of searchIndex().postings.get(term) ?? []) counts.set(place, (counts.get(place) ?? 0) + 1);
  return counts;
}

// The best first, and of equals the latest.
function rankedCaptures(terms) {
  const { lengths, averageLength } = searchIndex();
  const scores = new Map();
  for (const occurrences of terms.map(occurrencesOf)) {
    const rarity = Math.log(1 + (lengths.length - occurrences.size + 0.5) / (occurrences.size + 0.5));
    for (const [place, count] of occurrences) {
      const lengthFactor = 1 - BM25_LENGTH_WEIGHT + BM25_LENGTH_WEIGHT * lengths[place] / averageLength;
      const standing = heldCaptures()[place].superseded ? SUPERSEDED_WEIGHT : 1;
      const score = standing * rarity * count / (count + BM25_SATURATION * lengthFactor);
      scores.set(place, (scores.get(place) ?? 0) + score);
    }
  }
  const bestFirst = [...scores.keys()].sort((a, b) => scores.get(b) - scores.get(a) || b - a);
  return bestFirst.map((place) => heldCaptures()[place]);
}

// Where these terms are in a text, in characters as Python counts them. Matches that touch are joined.
function matchesIn(text, terms) {
  const spans = [];
  eachTerm(text, (term, start, end) => {
    if (!terms.includes(term)) return;
    const last = spans.at(-1);
    if (last && start <= last.end) {
      Object.assign(last, { start: Math.min(last.start, start), end });
      last.terms.push(term);
    } else {
      spans.push({ start, end, terms: [term] });
    }
  });
  let [offset, characters] = [0, 0];
  const charactersBefore = (next) => {
    characters += Array.from(text.slice(offset, next)).length;
    offset = next;
    return characters;
  };
  return spans.map((span) => ({ ...span, start: charactersBefore(span.start), end: charactersBefore(span.end) }));
}

// The passage of a capture that holds most of the different terms, with them marked.
function bestPassage(row, terms) {
  const matches = matchesIn(row.text, terms);
  const within = (start) => matches.filter((one) => start <= one.start && one.end <= start + PASSAGE_CHARACTERS);
  const variety = (start) => new Set(within(start).flatMap((match) => match.terms)).size;
  const starts = matches.slice(0, MOST_MARKS_WEIGHED).map((match) => Math.max(match.start - PASSAGE_LEAD_IN, 0));
  const start = starts.reduce((best, other) => (variety(other) > variety(best) ? other : best), 0);
  const marks = within(start).map((match) => [match.start - start, match.end - start]);
  return { ...passageOf(row, PASSAGE_CHARACTERS, start), marks };
}

const searchableFacts = once(() => heldData("facts")[0].map((fact) => (
  { fact, terms: new Set(termsOf([fact.entity, fact.field, fact.value, fact.quote].join(" "))) })));

function matchingFacts(terms) {
  const matching = searchableFacts().filter((one) => terms.length > 0 && terms.every((term) => one.terms.has(term)));
  return matching.slice(-MOST_FACTS).reverse().map((one) => one.fact);
}

// As from the server, each further page has the hits of those before it too.
function searchExported({ q: question, page = 0 }) {
  const terms = questionTerms(question);
  const ranked = rankedCaptures(terms);
  const hits = ranked.slice(0, HITS_A_PAGE * (Number(page) + 1)).map((row) => bestPassage(row, terms));
  return { facts: matchingFacts(terms), hits, total: ranked.length, associations: [] };
}
