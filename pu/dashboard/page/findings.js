// One finding of the checks: what is wrong and what to do, in the reader's language, with the records it is about.
const REPAIR = "Run pu validate --repair in a terminal, to refill it from a snapshot.";
const REVERT_IF_WRONG = "If it is wrong, press Revert.";
const SEE_DETAILS = "The technical details say how to settle it in a terminal.";

// For each code, what is wrong and the next step.
const FINDINGS = {
  "damaged-blob": ["A stored file is damaged.", REPAIR],
  "missing-blob": ["A stored file is missing.", REPAIR],
  "wrong-range": ["A stored file does not hold the words that it should.", REPAIR],
  "damaged-line": ["A line of the ledger is damaged.", REPAIR],
  "broken-chain": ["Lines of the ledger are missing, repeated or out of order.", REPAIR],
  "unauthorised-blank": ["A record is blank, though it was never forgotten.", REPAIR],
  "bad-record": ["A record is malformed.", REPAIR],
  "ledger-cut-short": ["The end of the ledger is missing.", REPAIR],
  "ledger-rewritten": ["The ledger differs from what it once was.", SEE_DETAILS],
  "torn-line": ["A write was cut off before it was saved.", "The next write settles this."],
  "unfinished-forget": ["Forgotten words are hidden, but still on disk.", "The next write settles this."],
  "damaged-snapshot": ["A snapshot is damaged.", "Run pu snapshot in a terminal, then delete the damaged one."],
  "index-differs": ["The search index does not match the ledger.", "Run pu reindex in a terminal."],
  "duplicate-id": ["Two records have the same id.", SEE_DETAILS],
  "dangling-reference": ["A record names another that is not there.", SEE_DETAILS],
  "quote-not-in-source": ["A quote is not in its source.", SEE_DETAILS],
  "illegal-transition": ["A claim is in a state that the rules do not allow.", SEE_DETAILS],
  "unasked-change": ["This changed a field without your yes.", REVERT_IF_WRONG],
  "clock-ahead": ["The last write is dated in the future.", "Check this computer's date."],
  "misdated": ["Something was dated while the clock was wrong.", SEE_DETAILS],
  "wrong-speaker": ["Its quote was said by someone else.", REVERT_IF_WRONG],
  "wrong-entity": ["Its quote seems to be about someone else.", REVERT_IF_WRONG],
  "summary-as-quote": ["It rests on a summary, not on anyone's own words.", REVERT_IF_WRONG],
  "guess-as-fact": ["This stands as a fact, but it reads as a guess.", REVERT_IF_WRONG],
  "unsupported": ["Its quote does not seem to say this.", REVERT_IF_WRONG],
  "hypothesis-as-fact": ["This repeats a hypothesis as a fact.", "Press Revert on the one that does not hold."],
  "contradiction": ["These two seem to contradict each other.", "Press Revert on the one that does not hold."],
  "duplicate-entities": ["These two may be the same.", SEE_DETAILS],
  "footprints": ["There are many passing mentions of this, and nothing sums them up.", SEE_DETAILS],
  "old-capture": ["This has been open for a week or more.", SEE_DETAILS],
  "old-proposal": ["This change has waited for two weeks or more.", "Press Confirm or Reject."],
  "old-flag": ["This doubt has been open for a month or more.", "If it is settled, press Resolve."],
  "often-corrected": ["This was corrected more than once, and still stands.", SEE_DETAILS],
};

// What the terminal would say, which is in English and may name commands.
function terminalDetails(...children) {
  return h("details.terminal", {}, h("summary", {}, t("Technical details")), h("div", { lang: "en" }, children));
}

function recordItems(ids, { captures, claims, entities }) {
  const named = (records) => ids.map((id) => records.find((record) => record.id === id)).filter(Boolean);
  const chips = named(entities).map(({ id, name }) => h("span.chip", {}, entityLink(id, name)));
  return [
    named(claims).map((claim) => h("div.aside", {}, claimItem(claim, { named: true }))),
    named(captures).map((capture) => hitItem(capture)),
    chips.length > 0 && h("p.chips", {}, chips),
  ];
}

function findingItem({ code, severity, location, message, fix, records: ids }, records) {
  const [problem, step] = FINDINGS[code] ?? [message, SEE_DETAILS];
  return h("article.claim.finding", { "data-code": code },
    h("p.says", {},
      severity === "error" ? tag(t("error"), "rejected") : tag(t("warning"), "proposed"),
      h("span.value", {}, t(problem)),
      !EXPORTED && h("span.quiet", {}, t(step))),
    recordItems(ids, records),
    terminalDetails(h("p.meta", {}, joinWithDots(code, location)), h("p", {}, message), h("code.fix", {}, fix)));
}
