// Runs the app's Python in a worker, so that the page stays responsive while Python is busy.
import { GAME_BUNDLES, siteDescription, startPython } from "./python.js";
import { exchangeNotebooks } from "./notebook_store.js";
import { exchange, onChange } from "./store.js";

onChange(() => postMessage({ kind: "changed" }));
try {
  const python = await startPython(GAME_BUNDLES, (bytes) => postMessage({ kind: "fetched", bytes }));
  python.pyimport("dynasty_nb.website.runtime.ipython_stub").stand_in_for_ipython();
  const link = python.pyimport("dynasty_nb.website.runtime.app").PageLink(
    (json) => postMessage({ kind: "update", json }),
    (works) => postMessage({ kind: "storage", works }),
  );
  // Asked only now, as the visitor may have changed the language or followed a link meanwhile.
  postMessage({ kind: "started" });
  const { data: { lang, route } } = await new Promise((resolve) => (onmessage = resolve));
  onmessage = ({ data }) => link.receive(data);
  await link.serve(siteDescription, exchange, exchangeNotebooks, lang, route);
} catch (failure) {
  console.error(failure);
  postMessage({ kind: "failed", reason: String(failure.message ?? failure).trim().split("\n").at(-1) });
}
