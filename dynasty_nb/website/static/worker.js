// Runs the app's Python off the page's thread, so that the page stays alive whatever Python is doing.
import { GAME, siteDescription, startPython } from "./python.js";
import { exchange } from "./store.js";

const tell = (message) => postMessage(JSON.stringify([message]));
const early = []; // what the page has sent while Python was starting
let receive = (message) => early.push(message);
onmessage = (event) => receive(event.data);

try {
  const python = await startPython(GAME, (bytes) => tell({ kind: "fetched", bytes }));
  python.pyimport("dynasty_nb.website.runtime.ipython_stub").stand_in_for_ipython();
  const link = python.pyimport("dynasty_nb.website.runtime.app").PageLink((messages) => postMessage(messages));
  // The visitor may have changed the language or followed a link meanwhile.
  await new Promise((resolve) => setTimeout(resolve));
  const { lang, place } = Object.assign({}, ...early.map(({ message }) => JSON.parse(message)));
  receive = ({ message, buffers }) => link.receive(message, buffers);
  await link.serve(siteDescription, exchange, lang, place);
} catch (failure) {
  console.error(failure);
  tell({ kind: "failed", reason: String(failure.message ?? failure).trim().split("\n").at(-1) });
}
