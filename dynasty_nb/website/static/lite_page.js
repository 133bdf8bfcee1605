// Runs on every JupyterLite page: makes room for the bar of links, and keeps the language in the pages that it opens.
import { siteUrl } from "./bundles.js";
import { onErased } from "./store.js";

const bar = document.getElementById("dynasty-bar");

new ResizeObserver(() => {
  document.body.style.setProperty("--dynasty-bar", `${bar.offsetHeight}px`);
  dispatchEvent(new Event("resize"));
}).observe(bar);

// Each page has a copy for each language, and JupyterLite knows only the English one.
const openWindow = window.open.bind(window);
window.open = (url = "", ...rest) => {
  const translated = String(url).replace(/\/lite\/(notebooks|tree|edit|consoles)(?=[/?]|$)/, `$&${bar.dataset.suffix}`);
  return openWindow(translated, ...rest);
};

// After "Start afresh" in another tab, leaves the page without saving.
onErased(() => {
  addEventListener("beforeunload", (event) => event.stopImmediatePropagation(), { capture: true }); // no "unsaved changes" prompt
  location.replace(siteUrl);
});
