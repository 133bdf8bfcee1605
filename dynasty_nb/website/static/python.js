// Starts Pyodide with Dynasty in it, in a worker: the app's, or that of JupyterLite's kernel.
import manifest from "./manifest.js";
import { fetchParcel, scriptAddress, siteAddress } from "./parcels.js";

const PYODIDE = ["loader", "runtime", "wasm", "library"];
export const GAME = ["packages", "dynasty"];
export const parcelsWith = (packages) => [...PYODIDE, ...packages];
export const siteDescription = JSON.stringify({ ...manifest.site, address: siteAddress });

const bytesOf = async (name, count) => (await fetchParcel(name, count)).arrayBuffer();

export async function startPython(packages, count, options = {}) {
  // Pyodide fetches these two by itself, and would wait for ever if that failed.
  const own = {
    "pyodide.asm.wasm": fetchParcel("wasm", count, "application/wasm").then(whole),
    "python_stdlib.zip": fetchParcel("library", count).then(whole),
  };
  const archives = Promise.all(packages.map((name) => bytesOf(name, count)));
  const scripts = ["loader", "runtime"].map(async (name) => import(await scriptAddress(name, count)));
  const failure = Promise.all([archives, ...Object.values(own)]).then(() => new Promise(() => {}));
  const fetchAsUsual = self.fetch;
  self.fetch = (address, ...rest) => own[String(address).split("/").at(-1)] ?? fetchAsUsual(address, ...rest);
  const started = Promise.all(scripts).then(([loader, runtime]) => loader.loadPyodide({
    ...options,
    packages: [],
    indexURL: siteAddress,
    createPyodideModule: runtime.default,
    lockFileContents: { info: manifest.pyodide, packages: {} },
  }));
  const python = await Promise.race([started, failure]).finally(() => (self.fetch = fetchAsUsual));
  const extractDir = python.pyimport("sysconfig").get_path("purelib");
  for (const archive of await archives) python.unpackArchive(archive, "zip", { extractDir });
  return python;
}

async function whole(response) {
  return new Response(await response.arrayBuffer(), { headers: response.headers });
}
