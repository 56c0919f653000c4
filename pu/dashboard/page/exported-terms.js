// Cuts text into terms for an exported page's search. It is a plainer form of text/tokenizer.py and stemmer.py.
// Scripts that are written without spaces are searched by single characters and by pairs.
const UNSPACED = ["Han", "Hiragana", "Katakana", "Hangul", "Thai", "Lao", "Khmer", "Myanmar"]
  .map((script) => `\\p{sc=${script}}`).join("") + "ー";
const PIECE = new RegExp(
  `(?<run>[${UNSPACED}]+)|(?:(?![${UNSPACED}])[\\p{L}\\p{N}\\p{M}])+(?<clitic>['’]\\p{Ll}{1,2}\\b)?|\\p{Extended_Pictographic}`,
  "gu");
const ACCENTS = /[\u0300-\u036f\u0591-\u05bd\u064b-\u065f\ufe00-\ufe0f]/g;
// Letters that Unicode does not take apart into a plain letter and an accent.
const RESPELLED = { đ: "d", ð: "d", ø: "o", ł: "l", ħ: "h", ı: "i", æ: "ae", œ: "oe", þ: "th", ß: "ss", ς: "σ" };
const RESPELLED_LETTER = new RegExp(`[${Object.keys(RESPELLED).join("")}]`, "g");
const SHORTEST_STEM = 3;

// Each is tried in turn on an English word, so that "moves", "moved" and "moving" all become "mov".
const ENDINGS = [
  [/(?<=[^siu])s$/, ""],
  [/(?<=[aeiouy].*[^e])ed$|(?<=[aeiouy].*)ing$/, ""],
  [/(?<=..)(ie|i)$/, "y"],
  [/(?<=[^e])e$/, ""],
  [/([bdglmnprt])\1$/, "$1"],
];

const wordLists = once(() => {
  const { stop, dividers, undivided, irregular } = heldData("words")[0];
  return { stop: new Set(stop), dividers, undivided: new Set(undivided), wordOfForm: new Map(irregular) };
});

// The text without differences of case, width or accent.
function folded(text) {
  const plain = text.normalize("NFKD").toLowerCase().replace(ACCENTS, "").normalize("NFC");
  return plain.replace(RESPELLED_LETTER, (letter) => RESPELLED[letter]);
}

// A stop word is its own stem, and no other word is given a stop word's: "note" is not "not".
function stemOf(word) {
  const { stop, wordOfForm } = wordLists();
  if (stop.has(word) || !/^[a-z]+$/.test(word)) return word;
  let stem = wordOfForm.get(word) ?? word;
  for (const [ending, replacement] of ENDINGS) {
    const shorter = stem.replace(ending, replacement);
    if (shorter.length >= SHORTEST_STEM && !stop.has(shorter)) stem = shorter;
  }
  return stem;
}

const termOfWord = new Map();
function termOf(word) {
  if (!termOfWord.has(word)) termOfWord.set(word, stemOf(folded(word)));
  return termOfWord.get(word);
}

// Calls `visit(term, start, end)` for each term of a text. The offsets are those of JavaScript's strings.
function eachTerm(text, visit) {
  for (const { 0: piece, index: start, groups } of text.matchAll(PIECE)) {
    if (!groups.run) {
      const word = piece.slice(0, piece.length - (groups.clitic?.length ?? 0));
      const isNegative = /n['’]t$/.test(piece);
      visit(isNegative ? "not" : termOf(word), start, start + word.length);
      continue;
    }
    let [previous, place] = ["", start];
    for (const character of piece) {
      const end = place + character.length;
      if (previous) visit(previous + character, place - previous.length, end);
      visit(character, place, end);
      [previous, place] = [character, end];
    }
  }
}

function termsOf(text) {
  const terms = [];
  eachTerm(text, (term) => terms.push(term));
  return terms;
}

// What is searched for a question: its terms without stop words, unless it has no others.
function questionTerms(question) {
  const { stop, dividers, undivided } = wordLists();
  const all = termsOf(question);
  const longestFirst = dividers.toSorted((a, b) => b.length - a.length);
  const withoutDividers = longestFirst.reduce((text, word) => text.replaceAll(word, " "), question);
  const wanted = [...termsOf(withoutDividers), ...all.filter((term) => undivided.has(term))];
  const meaningful = wanted.filter((term) => !stop.has(term));
  return [...new Set(meaningful.length ? meaningful : all)];
}
