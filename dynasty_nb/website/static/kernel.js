// JupyterLite's kernel loads Pyodide through this module, and so gets one with Dynasty and the visitor's files.
import { totalSize } from "./bundles.js";
import { GAME_BUNDLES, withPyodide, siteDescription, startPython } from "./python.js";
import { exchange } from "./store.js";

const PACKAGES = [...GAME_BUNDLES, "notebook"];

export async function loadPyodide(options) {
  // JupyterLite uses the worker's postMessage, so notebook_page.js is reached through a separate channel.
  const page = new BroadcastChannel("dynasty-notebook");
  let fetched = 0;
  try {
    const total = totalSize(withPyodide(PACKAGES));
    const python = await startPython(PACKAGES, (bytes) => page.postMessage({ progress: (fetched += bytes) / total }), options);
    const kernel = python.pyimport("dynasty_nb.website.runtime.kernel");
    await kernel.prepare(siteDescription, exchange, (storageWorks) => page.postMessage({ storageWorks }));
    return python;
  } catch (failure) {
    page.postMessage({ hasFailed: true });
    throw failure;
  }
}
