// Runs on every JupyterLite page. After "Start afresh" in another tab, it leaves the page without saving.
import { siteUrl } from "./bundles.js";
import { onErased } from "./store.js";

onErased(() => {
  addEventListener("beforeunload", (event) => event.stopImmediatePropagation(), { capture: true }); // no "unsaved changes" prompt
  location.replace(siteUrl);
});
