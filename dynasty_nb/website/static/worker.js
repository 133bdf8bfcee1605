// Runs the app's Python in a worker, so that the page stays responsive while Python is busy.
import { GAME_BUNDLES, siteDescription, startPython } from "./python.js";
import { exchange } from "./store.js";

const post = (message) => postMessage(JSON.stringify([message]));
const earlyMessages = []; // messages received while Python was starting
let receive = (message) => earlyMessages.push(message);
onmessage = (event) => receive(event.data);

try {
  const python = await startPython(GAME_BUNDLES, (bytes) => post({ kind: "fetched", bytes }));
  python.pyimport("dynasty_nb.website.runtime.ipython_stub").stand_in_for_ipython();
  const link = python.pyimport("dynasty_nb.website.runtime.app").PageLink((messages) => postMessage(messages));
  // The visitor may have changed the language or followed a link meanwhile.
  await new Promise((resolve) => setTimeout(resolve));
  const { lang, place } = Object.assign({}, ...earlyMessages.map(({ message }) => JSON.parse(message)));
  receive = ({ message, buffers }) => link.receive(message, buffers);
  await link.serve(siteDescription, exchange, lang, place);
} catch (failure) {
  console.error(failure);
  post({ kind: "failed", reason: String(failure.message ?? failure).trim().split("\n").at(-1) });
}
