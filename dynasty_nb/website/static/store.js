// The visitor's files, in IndexedDB. It needs no HTTPS, and its transactions keep two tabs from overwriting each other.
import { siteAddress } from "./parcels.js";

const DATABASE = `dynasty ${new URL(siteAddress).pathname}`; // two clubs may share a host
const OPENING_MS = 5000;
const CHECKSUMS = "checksums"; // the one record of "index": each file's checksum, by its path

let opening = null;
let patience = null;
let isErased = false; // what this tab still holds must then never be stored again
let leave = null;

const outcome = (request) => new Promise((resolve, reject) => {
  request.onsuccess = () => resolve(request.result);
  request.onerror = () => reject(request.error);
});

// A browser that never answers is waited for only once.
function database() {
  opening ??= (async () => {
    const request = indexedDB.open(DATABASE, 1);
    request.onupgradeneeded = () => ["files", "index"].forEach((name) => request.result.createObjectStore(name));
    const opened = await outcome(request);
    opened.onclose = () => (opening = patience = null);
    opened.onversionchange = () => {
      isErased = true;
      if (leave) leave();
      else opened.close();
    };
    return opened;
  })();
  patience ??= new Promise((_, reject) => setTimeout(reject, OPENING_MS, new Error("IndexedDB does not answer")));
  return Promise.race([opening, patience]);
}

async function exchangeFiles(known, changes) {
  const hasChanges = changes.size > 0;
  const transaction = (await database()).transaction(["files", "index"], hasChanges ? "readwrite" : "readonly");
  const done = new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
  const [files, index] = [transaction.objectStore("files"), transaction.objectStore("index")];
  const work = async () => {
    const stored = (await outcome(index.get(CHECKSUMS))) ?? new Map();
    const stale = [...new Set([...stored.keys(), ...known.keys()])].filter((path) => stored.get(path) !== known.get(path));
    for (const [path, file] of changes) {
      if (stale.includes(path)) continue;
      if (file) files.put(file, path), stored.set(path, file.checksum);
      else files.delete(path), stored.delete(path);
    }
    if (hasChanges) index.put(stored, CHECKSUMS);
    return Promise.all(stale.map(async (path) => [path, (await outcome(files.get(path))) ?? null]));
  };
  const [news] = await Promise.all([work(), done]);
  return Object.fromEntries(news);
}

// Takes the checksums that a tab knows, and its changes. Stores those that no other tab has got ahead of, and gives
// back each file that is not as the tab knew it, or null for one that is gone. Gives nothing if the browser cannot store.
export async function exchange(request) {
  const { known, changes } = JSON.parse(request);
  if (isErased) return undefined;
  try {
    return JSON.stringify(await exchangeFiles(new Map(Object.entries(known)), new Map(Object.entries(changes))));
  } catch {
    return undefined;
  }
}

// `action` must unload the page. Its connection stays open until then, so the erasing tab waits for its last save.
export function whenErased(action) {
  leave = action;
  database().catch(() => {});
}

// The game's files and then, as every other tab has left by then, JupyterLite's notebooks.
export async function eraseAll() {
  leave = null;
  for (const name of [DATABASE, `JupyterLite Storage - ${new URL(siteAddress).pathname}lite/`]) {
    try {
      await outcome(indexedDB.deleteDatabase(name));
    } catch {
      // A browser that cannot store has nothing to erase.
    }
  }
}
