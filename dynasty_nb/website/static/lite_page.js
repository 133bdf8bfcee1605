// On each of JupyterLite's pages: after "Start afresh" in another tab, it leaves without saving what it still shows.
import { siteAddress } from "./parcels.js";
import { whenErased } from "./store.js";

whenErased(() => {
  addEventListener("beforeunload", (event) => event.stopImmediatePropagation(), { capture: true }); // or it would ask
  location.replace(siteAddress);
});
