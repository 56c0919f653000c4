// Writing a note, editing one, and making one private.
const canWrite = () => !EXPORTED && !document.querySelector("meta[name=pu-public]");
const NOTE_BODY_BYTES = 2 << 20; // The server's limit, in actions.py.

// Words that are typed and not yet saved, by what they are for. They outlast a redrawing and a visit to another view.
const drafts = new Map();
addEventListener("beforeunload", (event) => {
  if ([...drafts.values()].some((draft) => draft.text !== draft.original)) event.preventDefault();
});

function sendWords(action, body) {
  if (new Blob([JSON.stringify(body)]).size > NOTE_BODY_BYTES) throw refusal({ code: "over-limit" });
  return act(action, body);
}

// A text area for a draft, in which Ctrl+Enter presses `saveButton`.
function draftArea(draft, label, saveButton) {
  const area = h("textarea", { rows: 2, placeholder: t(label), "aria-label": t(label) });
  area.value = draft.text;
  area.addEventListener("input", () => { draft.text = area.value; });
  area.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && !event.isComposing) saveButton.click();
  });
  return area;
}

// Runs `save` with the area locked, so that nothing typed meanwhile is lost. A refusal is shown in `reports`.
async function saving(area, reports, save) {
  area.readOnly = true;
  try {
    await save();
  } catch (error) {
    reports.replaceChildren(failureReport(error));
  }
  area.readOnly = false;
}

// The key names the write, so that saving the same words again after a lost answer keeps them once.
function keyFor(draft) {
  const content = JSON.stringify([draft.text, draft.private]);
  if (draft.sent?.content !== content) draft.sent = { content, key: `dashboard-${crypto.randomUUID()}` };
  return draft.sent.key;
}

function captureBox() {
  if (!canWrite()) return null;
  if (!drafts.has("new")) drafts.set("new", { text: "", original: "", private: false });
  const draft = drafts.get("new");
  const reports = h("div.reports", {});
  const save = button("Save note", () => saving(area, reports, async () => {
    if (!draft.text.trim()) throw refusal({ code: "empty" });
    const { id } = await sendWords("capture", { text: draft.text, private: draft.private, key: keyFor(draft) });
    drafts.delete("new");
    await reportCapture(id);
  }), { kind: "primary", title: "Ctrl+Enter" });
  const area = draftArea(draft, "Write something to remember…", save);
  const onchange = (event) => { draft.private = event.target.checked; };
  const privacy = h("label", {}, h("input", { type: "checkbox", checked: draft.private, onchange }),
    t("Private: never shown to an agent"));
  return h("section.panel.capture", {}, area, withActions(privacy, save), reports);
}

// Redraws the view, which now has the note, and offers what the note states.
async function reportCapture(id) {
  await render({ stay: true, focus: null });
  const box = main.querySelector(".capture");
  if (!box) return;
  const reports = box.querySelector(".reports");
  const saved = withActions(h("p", {}, t("Saved, word for word.")), link("source", { id }, t("Open the note")));
  reports.replaceChildren(reportBox("settled", saved));
  box.querySelector("textarea").focus({ preventScroll: true });
  const { suggestions } = await load("suggestions", { capture: id }).catch(() => ({ suggestions: [] }));
  if (suggestions.length) {
    const items = suggestions.map((one) => suggestionItem(one));
    reports.append(h("h2", {}, t("Suggested from this note")), suggestionList(items));
  }
}

// Edit and Make private, for a source's view, with the capture's history of versions.
function sourceActions(capture) {
  if (!canWrite()) return null;
  const panel = h("div.source-actions", {});
  const fail = (error) => panel.append(failureReport(error));
  if (drafts.has(capture.id)) showEditor(panel, capture);
  else showSourceButtons(panel, capture);
  if (capture.corrects || capture.corrected_by) {
    load("versions", { id: capture.id }).then((versions) => panel.after(versionHistory(versions, capture)), fail);
  }
  return panel;
}

function showSourceButtons(panel, capture) {
  if (capture.corrected_by) {
    const words = h("p", {}, t("This is an earlier version."));
    const openLatest = async () => showVersion((await load("versions", { id: capture.id })).latest.id);
    panel.replaceChildren(reportBox("refused", withActions(words, trying(panel, "Open the latest", openLatest))));
    return;
  }
  const edit = async () => {
    // The view may hold only a part of a long text.
    const { latest } = await load("versions", { id: capture.id });
    if (latest.text === null) throw refusal({ code: "damaged" });
    const text = latest.text.replace(/\r\n?/g, "\n"); // As a text area would.
    drafts.set(capture.id, { text, original: text, base: latest });
    showEditor(panel, capture).focus();
  };
  panel.replaceChildren(h("div.actions", {},
    !capture.media && !capture.damaged && trying(panel, "Edit", edit),
    !capture.private && button("Make private", () => askToMakePrivate(panel, capture))));
}

// A button whose refusal is shown at the end of `panel`.
function trying(panel, label, onPress, options) {
  return button(label, () => onPress().catch((error) => panel.append(failureReport(error))), options);
}

// Goes to a version of a capture, and shows a report there.
async function showVersion(id, ...report) {
  history.replaceState(null, "", address("source", { id }));
  await render({ stay: true });
  const panel = main.querySelector(".source-actions");
  if (report.length) panel?.prepend(reportBox("settled", report));
  panel?.scrollIntoView({ block: "nearest" });
}

function askToMakePrivate(panel, capture) {
  const makePrivate = async () => {
    const { id } = await act("private", { id: capture.id });
    await showVersion(id, h("p", {}, t("This note is now private.")));
  };
  const cancel = button("Cancel", () => showSourceButtons(panel, capture));
  const words = t("Agents will no longer see this note, its versions or what rests on it. This cannot be undone.");
  panel.replaceChildren(reportBox("refused",
    withActions(h("p", {}, words), cancel, trying(panel, "Make private", makePrivate, { kind: "primary" }))));
  cancel.focus();
}

// A text area turns every line break into "\n". A note that had only "\r\n" keeps them.
function withLineBreaksOf(original, text) {
  const usesCrLf = original.includes("\r\n") && !/(^|[^\r])\n/.test(original);
  return usesCrLf ? text.replaceAll("\n", "\r\n") : text;
}

// Gives the text area. The draft's `base` is the version that the writer has seen.
function showEditor(panel, capture) {
  const draft = drafts.get(capture.id);
  const reports = h("div.reports", {});
  const close = () => {
    drafts.delete(capture.id);
    showSourceButtons(panel, capture);
    panel.querySelector("button")?.focus();
  };
  const showConflict = async () => {
    draft.base = (await load("versions", { id: capture.id })).latest;
    draft.conflicts = true;
    showEditor(panel, capture).focus();
  };
  const save = button(draft.conflicts ? "Save mine anyway" : "Save", () => saving(area, reports, async () => {
    if (draft.text === draft.original && !draft.conflicts) return close();
    const { base } = draft;
    try {
      const { id } = await sendWords("edit", { id: base.id, text: withLineBreaksOf(base.text ?? "", draft.text) });
      drafts.delete(capture.id);
      await showVersion(id, withActions(
        h("p", {}, t("Saved as a new version. The old one is kept.")), restoreButton("Undo", id, base.id)));
    } catch (error) {
      if (error.code !== "stale") throw error;
      await showConflict();
    }
  }), { kind: "primary", title: "Ctrl+Enter" });
  const area = draftArea(draft, "The note's words", save);
  const conflict = draft.conflicts && reportBox("refused",
    h("p", {}, t("This note was edited elsewhere, so yours is not saved yet. It now reads:")),
    h("blockquote", {}, draft.base.text));
  panel.replaceChildren(h("div", {}, conflict, area, h("div.actions", {}, button("Cancel", close), save), reports));
  return area;
}

// Adds a version with the exact bytes of an earlier one, unless there is a later one than `latestId` by now.
function restoreButton(label, latestId, earlierId) {
  return button(label, async (pressed) => {
    try {
      const { id } = await act("edit", { id: latestId, like: earlierId });
      await showVersion(id, h("p", {}, t("The earlier words are back.")));
    } catch (error) {
      if (error.code !== "stale") return pressed.closest(".row").after(failureReport(error));
      const { latest } = await load("versions", { id: latestId });
      await showVersion(latest.id,
        h("p", {}, t("This has changed since the page was loaded, so nothing was done. Here it is as it is now.")));
    }
  });
}

function versionHistory({ latest, earlier }, shown) {
  // Words are put back only from the view of the latest version, where the reader sees what they replace.
  const canRestore = (version) => shown.id === latest.id && !version.media && version.sha256 !== latest.sha256;
  const item = (version) => h("li", {}, withActions(
    h("p", {},
      h("small", {}, formatMoment(version.recorded)), " ",
      link("source", { id: version.id }, clipped(version.text ?? version.name ?? "", 160))),
    canRestore(version) && restoreButton("Use these words", latest.id, version.id)));
  return historyList(earlier.at(-1)?.id, earlier.length + 1, [latest, ...earlier].map(item));
}
