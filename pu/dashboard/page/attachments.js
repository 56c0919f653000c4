// An attached file, with its picture and a way to save it; and the marks of a file or words that are damaged.
const PICTURE_TYPE = /^image\/(png|jpeg|gif|webp)$/;

function damageNotice(message) {
  return h("p.damage", {}, message, " ", link("checks", {}, t("See Checks")));
}

const damagedTag = () => tag(t("damaged"), "rejected");
const damagedWords = () => damageNotice(t("These words are damaged, and are not shown."));

function fileProblem({ damaged, left_out: isLeftOut }) {
  if (damaged) return damageNotice(t("This file is damaged, and cannot be shown or saved."));
  return isLeftOut && quiet(t("This file is too large, and is not in this copy."));
}

// The name is there at once. The rest follows when the file has been checked against its hash.
function attachment({ id, name, media, size }) {
  const caption = h("figcaption", {}, link("source", { id }, name), size !== undefined && ` · ${formatBytes(size)}`);
  const node = h("figure.attachment", {}, caption);
  const fillIn = (state) => {
    const problem = fileProblem(state);
    if (problem) return node.append(problem);
    const file = fileAddress(id);
    const onerror = (event) => event.target.replaceWith(quiet(t("This picture cannot be shown.")));
    if (PICTURE_TYPE.test(media)) node.prepend(h("img", { src: file, alt: name ?? "", onerror }));
    return caption.append(" · ", h("a", { href: file, download: name ?? true }, t("Save the file")));
  };
  load("file", { id }).then(fillIn, (error) => node.append(quiet(error.message)));
  return node;
}
