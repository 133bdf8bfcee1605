// Reads and adds to the files of JupyterLite, which keeps them in IndexedDB as models of Jupyter's Contents API.
import { NOTEBOOK_DATABASE, database, toPromise } from "./store.js";

const STORE = "files";

// JupyterLite adds each of its stores when it first needs it, under the next version. This does the same.
async function open(version) {
  const request = indexedDB.open(NOTEBOOK_DATABASE, version);
  request.onupgradeneeded = () => request.result.objectStoreNames.contains(STORE) || request.result.createObjectStore(STORE);
  const opened = await toPromise(request);
  if (opened.objectStoreNames.contains(STORE)) return opened;
  opened.close();
  return open(opened.version + 1);
}

async function exchangeModels(models) {
  await database(); // which fails, and does not hang, in a browser whose IndexedDB never answers
  const opened = await open();
  const transaction = opened.transaction(STORE, models.length ? "readwrite" : "readonly");
  opened.close(); // once the transaction is over, so that JupyterLite never waits for this tab
  const store = transaction.objectStore(STORE);
  for (const model of models) store.put(model, model.path);
  const all = store.getAll();
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(all.result);
    transaction.onabort = () => reject(transaction.error);
  });
}

// Stores the models in the JSON list, and returns all that are stored, as JSON. Undefined if the browser cannot store.
export const exchangeNotebooks = (request) => exchangeModels(JSON.parse(request)).then(JSON.stringify, () => undefined);
