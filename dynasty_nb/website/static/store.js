// The visitor's files, in IndexedDB. It needs no HTTPS, and its transactions keep two tabs from overwriting each other.
import { siteUrl } from "./bundles.js";

const DATABASE = `dynasty ${new URL(siteUrl).pathname}`; // two clubs may share a host
export const NOTEBOOK_DATABASE = `JupyterLite Storage - ${new URL(siteUrl).pathname}lite/`;
const OPEN_TIMEOUT_MS = 5000;
const CHECKSUMS = "checksums"; // the key of the only record in "index": each file's checksum, by path

let opening = null;
let openTimeout = null;
let isErased = false; // once true, this tab must not store its files again
let erasedCallback = null;
let changeCallback = null;

export const toPromise = (request) => new Promise((resolve, reject) => {
  request.onsuccess = () => resolve(request.result);
  request.onerror = () => reject(request.error);
});

// The timeout is shared by all calls, so a browser whose IndexedDB never answers causes only one delay.
export function database() {
  opening ??= (async () => {
    const request = indexedDB.open(DATABASE, 1);
    request.onupgradeneeded = () => ["files", "index"].forEach((name) => request.result.createObjectStore(name));
    const opened = await toPromise(request);
    opened.onclose = () => {
      opening = null;
      openTimeout = null;
    };
    opened.onversionchange = () => {
      isErased = true;
      if (erasedCallback) erasedCallback();
      else opened.close();
    };
    return opened;
  })();
  openTimeout ??= new Promise((_, reject) => setTimeout(reject, OPEN_TIMEOUT_MS, new Error("IndexedDB does not answer")));
  return Promise.race([opening, openTimeout]);
}

async function exchangeFiles(known, changes) {
  const hasChanges = changes.size > 0;
  const transaction = (await database()).transaction(["files", "index"], hasChanges ? "readwrite" : "readonly");
  const done = new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
  const files = transaction.objectStore("files");
  const index = transaction.objectStore("index");
  const work = async () => {
    const stored = (await toPromise(index.get(CHECKSUMS))) ?? new Map();
    const stale = [...new Set([...stored.keys(), ...known.keys()])].filter((path) => stored.get(path) !== known.get(path));
    for (const [path, file] of changes) {
      if (stale.includes(path)) continue;
      if (file) {
        files.put(file, path);
        stored.set(path, file.checksum);
      } else {
        files.delete(path);
        stored.delete(path);
      }
    }
    if (hasChanges) index.put(stored, CHECKSUMS);
    return Promise.all(stale.map(async (path) => [path, (await toPromise(files.get(path))) ?? null]));
  };
  const [remoteChanges] = await Promise.all([work(), done]);
  return Object.fromEntries(remoteChanges);
}

// Synchronizes a tab's files. The JSON request has `known`, the checksums that the tab last saw, and its `changes`.
// A change is stored unless another tab has changed that file. Returns, as JSON, every file that differs from `known`
// (null if deleted), or undefined if the browser cannot store.
export async function exchange(request) {
  const { known, changes } = JSON.parse(request);
  if (isErased) return undefined;
  if (Object.keys(changes).length) changeCallback?.();
  try {
    return JSON.stringify(await exchangeFiles(new Map(Object.entries(known)), new Map(Object.entries(changes))));
  } catch {
    return undefined;
  }
}

// Calls `action` whenever this tab has a change to store.
export function onChange(action) {
  changeCallback = action;
}

// Calls `action`, which must unload the page, when another tab erases the files. That tab waits until the page is gone.
export function onErased(action) {
  erasedCallback = action;
  database().catch(() => {});
}

// Erases the game's files, which makes every other tab leave, and then JupyterLite's notebooks.
export async function eraseAll() {
  erasedCallback = null;
  for (const name of [DATABASE, NOTEBOOK_DATABASE]) {
    try {
      await toPromise(indexedDB.deleteDatabase(name));
    } catch {
      // A browser that cannot store has nothing to erase.
    }
  }
}
