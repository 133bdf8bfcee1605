// The page of the app or of a room: the websocket and its reconnection, the route in the URL's hash, and the theme.
import { Renderer } from "./renderer.js";

const SESSION_KEY = "dynasty-session";
const HEARTBEAT_MS = 10_000;
const ANSWER_MS = 5_000; // a phone that has slept may never report that its connection has closed
const FIRST_RETRY_MS = 100;
const LAST_RETRY_MS = 3_000;
const NOTICE_DELAY_MS = 1_000; // a connection that is restored sooner is not worth a notice
const FINAL_CLOSE_CODE = 4000; // the last update says why there is nothing to reconnect to

const root = document.documentElement;
const main = document.querySelector("main");
const renderer = new Renderer(main, (text) => isLive && socket.send(text));
let session = sessionStorage.getItem(SESSION_KEY) ?? "";
let socket = null;
let isLive = false; // the socket has brought its first update
let hasEnded = false;
let title = null; // of the last update; panel.js may have put "your turn" before it
let retryMs = FIRST_RETRY_MS;
let retryTimer = null;
let answerTimer = null;
let noticeTimer = null;
let knownHash = location.hash; // differs from the URL's while a `hashchange` event is on its way
let replacesRoute = true; // the app is opening the URL's own route, so its answer makes no new entry in the history

const currentRoute = () => location.hash.slice(1);

function showRoute(route) {
  if (location.hash !== knownHash) return;
  if (currentRoute() !== route) {
    history[replacesRoute ? "replaceState" : "pushState"](null, "", `#${route}`);
    if (!replacesRoute) scrollTo(0, 0);
  }
  knownHash = location.hash;
  replacesRoute = false;
}

function onUpdate(update) {
  isLive = true;
  retryMs = FIRST_RETRY_MS;
  clearTimeout(noticeTimer);
  noticeTimer = null;
  renderer.apply(update);
  main.firstChild.removeAttribute("data-lost");
  root.lang = update.lang;
  if (title !== update.title) document.title = title = update.title;
  if (renderer.isUpToDate || !replacesRoute) showRoute(update.route);
}

function disconnect() {
  clearTimeout(answerTimer);
  answerTimer = null;
  isLive = false;
  if (socket) Object.assign(socket, { onmessage: null, onclose: null }).close();
  socket = null;
}

function onLost() {
  disconnect();
  noticeTimer ??= setTimeout(() => main.firstChild?.setAttribute("data-lost", ""), NOTICE_DELAY_MS);
  retryTimer = setTimeout(connect, retryMs);
  retryMs = Math.min(2 * retryMs, LAST_RETRY_MS);
}

// A duplicated tab gets a copy of the storage. So that it starts a session of its own, the id is there only while
// this page is leaving, or is hidden and so may be discarded without notice.
function storeSession(isNeeded) {
  if (isNeeded) sessionStorage.setItem(SESSION_KEY, session);
  else sessionStorage.removeItem(SESSION_KEY);
}

// The server first sends the session's id, and then the updates.
function connect() {
  clearTimeout(retryTimer);
  disconnect();
  const url = new URL("socket", location.href.replace(/^http/, "ws"));
  const mode = main.firstChild ? "reconnect" : "load";
  url.search = new URLSearchParams({ session, route: currentRoute(), mode, languages: navigator.languages });
  replacesRoute = true;
  renderer.reconnect();
  socket = new WebSocket(url);
  socket.onclose = ({ code }) => {
    hasEnded = code === FINAL_CLOSE_CODE;
    if (hasEnded) disconnect();
    else onLost();
  };
  socket.onmessage = ({ data: id }) => {
    if (id !== session) renderer.clear();
    session = id;
    storeSession(document.hidden);
    socket.onmessage = ({ data }) => {
      clearTimeout(answerTimer);
      answerTimer = null;
      onUpdate(JSON.parse(data));
    };
  };
  expectAnswer();
}

function expectAnswer() {
  answerTimer ??= setTimeout(() => {
    answerTimer = null;
    if (socket.bufferedAmount > 1000) expectAnswer(); // an upload is still on its way
    else onLost();
  }, ANSWER_MS);
}

function checkConnection() {
  if (document.hidden || hasEnded) return;
  if (!socket) return connect();
  if (isLive) renderer.request({ kind: "ping" });
  expectAnswer();
}

function followTheme() {
  const isSystemDark = matchMedia("(prefers-color-scheme: dark)");
  const show = () => {
    const isDark = root.dataset.theme === "system" ? isSystemDark.matches : root.dataset.theme === "dark";
    document.body.dataset.jpThemeLight = !isDark; // JupyterLab's attribute, which the panels' stylesheet reads
  };
  isSystemDark.addEventListener("change", show);
  show();
}

addEventListener("hashchange", () => {
  knownHash = location.hash;
  replacesRoute = true;
  if (isLive) renderer.request({ kind: "route", route: currentRoute() });
  else connect();
});
for (const name of ["online", "pageshow", "visibilitychange"]) addEventListener(name, checkConnection);
addEventListener("visibilitychange", () => storeSession(document.hidden));
addEventListener("pagehide", () => storeSession(true));
setInterval(checkConnection, HEARTBEAT_MS);
followTheme();
connect();
