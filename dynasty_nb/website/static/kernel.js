// JupyterLite's kernel is pointed here for its Pyodide, and gets one that has Dynasty and the visitor's files in it.
import { sizeOf } from "./parcels.js";
import { GAME, parcelsWith, siteDescription, startPython } from "./python.js";
import { exchange } from "./store.js";

const PACKAGES = [...GAME, "notebook"];

export async function loadPyodide(options) {
  // JupyterLite owns the worker's own channel.
  const page = new BroadcastChannel("dynasty-notebook");
  let fetched = 0;
  try {
    const total = sizeOf(parcelsWith(PACKAGES));
    const python = await startPython(PACKAGES, (bytes) => page.postMessage({ share: (fetched += bytes) / total }), options);
    const kernel = python.pyimport("dynasty_nb.website.runtime.kernel");
    await kernel.prepare(siteDescription, exchange, (isKept) => page.postMessage({ isKept }));
    return python;
  } catch (failure) {
    page.postMessage({ hasFailed: true });
    throw failure;
  }
}
