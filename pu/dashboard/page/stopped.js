// What the reader is told when no dashboard answers this page: it was stopped, or started again at a new address.
const STOPPED = "The dashboard has stopped.";
const HOW_TO_RESTART = "Run pu dashboard in a terminal, and open the address that it prints.";

const stoppedError = () => ({ code: "stopped", message: `${t(STOPPED)} ${t(HOW_TO_RESTART)}` });

// The whole page, for an address whose token the server does not know.
function drawStoppedPage() {
  const theme = preference("theme") ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
  document.documentElement.lang = language() === "zh" ? "zh-Hans" : "en";
  document.documentElement.dataset.theme = theme;
  document.getElementById("top").replaceChildren(h("div.bar-inner", {}, h("span.brand.alone", {}, "pu")));
  document.getElementById("view").replaceChildren(h("section.panel.stopped", { role: "alert" },
    h("h1", {}, t(STOPPED)),
    h("p", {}, t("Each run has its own address, and this one no longer works. Nothing was lost.")),
    h("p", {}, t("Open the address that pu dashboard printed last, or run it again in a terminal."))));
}
