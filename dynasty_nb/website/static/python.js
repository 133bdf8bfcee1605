// Starts Pyodide with Dynasty in it, in the app's worker or in that of JupyterLite's kernel.
import manifest from "./manifest.js";
import { fetchBundle, scriptUrl, siteUrl } from "./bundles.js";

const PYODIDE = ["loader", "runtime", "wasm", "library"];
export const GAME_BUNDLES = ["packages", "dynasty"];
export const withPyodide = (packages) => [...PYODIDE, ...packages];
export const siteDescription = JSON.stringify({ ...manifest.site, address: siteUrl });

const fetchBytes = async (name, onProgress) => (await fetchBundle(name, onProgress)).arrayBuffer();

export async function startPython(packages, onProgress, options = {}) {
  // Pyodide calls fetch() for these two and hangs if that fails, so they are downloaded here and handed to it.
  const prefetched = {
    "pyodide.asm.wasm": fetchBundle("wasm", onProgress, "application/wasm").then(readFully),
    "python_stdlib.zip": fetchBundle("library", onProgress).then(readFully),
  };
  const archives = Promise.all(packages.map((name) => fetchBytes(name, onProgress)));
  const scripts = ["loader", "runtime"].map(async (name) => import(await scriptUrl(name, onProgress)));
  const failure = Promise.all([archives, ...Object.values(prefetched)]).then(() => new Promise(() => {}));
  const originalFetch = self.fetch;
  self.fetch = (address, ...rest) => prefetched[String(address).split("/").at(-1)] ?? originalFetch(address, ...rest);
  const started = Promise.all(scripts).then(([loader, runtime]) => loader.loadPyodide({
    ...options,
    packages: [],
    indexURL: siteUrl,
    createPyodideModule: runtime.default,
    lockFileContents: { info: manifest.pyodide, packages: {} },
  }));
  const python = await Promise.race([started, failure]).finally(() => (self.fetch = originalFetch));
  const extractDir = python.pyimport("sysconfig").get_path("purelib");
  for (const archive of await archives) python.unpackArchive(archive, "zip", { extractDir });
  return python;
}

async function readFully(response) {
  return new Response(await response.arrayBuffer(), { headers: response.headers });
}
