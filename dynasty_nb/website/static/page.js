// The front page: loading progress, the language, and routing by the URL's hash. All text is in index.html.
import { totalSize } from "./bundles.js";
import { GAME_BUNDLES, withPyodide } from "./python.js";
import { showArticle } from "./reading.js";
import { eraseAll, onErased } from "./store.js";
import { loadWidgets } from "./widgets.js";

const root = document.documentElement;
const element = (id) => document.getElementById(id);
const TOTAL_BYTES = totalSize([...withPyodide(GAME_BUNDLES), "widgets"]);
const READING_PX = 120; // a visitor who has scrolled this far keeps their position when the app appears
const SCROLL_DEBOUNCE_MS = 300;

let worker = null;
let scrollTimer = null;
let fetched = 0;
let tab = ""; // the app's open tab

const post = (message, buffers = []) => worker?.postMessage({ message: JSON.stringify(message), buffers });

function currentRoute() {
  try {
    return decodeURIComponent(location.hash.slice(1));
  } catch {
    return "";
  }
}

const isInApp = (route) => route && route !== "game" && !route.startsWith("read/");

async function showRoute() {
  const scrolled = history.state?.scrolled;
  const [first, name, anchor] = currentRoute().split("/");
  root.dataset.view = first === "read" ? "reading" : "game";
  for (const link of document.querySelectorAll("nav a")) {
    const isCurrent = link.hash === (first === "read" ? `#read/${name}` : "#game");
    link.ariaCurrent = isCurrent ? "page" : null;
  }
  element("unread").hidden = first !== "read" || (await showArticle(name, anchor, root.lang, scrolled));
}

// Lets Back and a reload restore the scroll position in an article.
function saveScrollPosition() {
  clearTimeout(scrollTimer);
  if (currentRoute().startsWith("read/")) history.replaceState({ scrolled: scrollY }, "");
}

function onHashChange() {
  if (isInApp(currentRoute())) post({ kind: "go", place: currentRoute() });
  if (!currentRoute().startsWith("read/")) element("ready").hidden = true;
  scrollTo(0, 0);
  showRoute();
}

function scrollTabIntoView() {
  const row = document.querySelector(".dy-top");
  const chosen = document.querySelector(`.dy-tab-${tab}`);
  if (!chosen) return;
  const outer = row.getBoundingClientRect();
  const inner = chosen.getBoundingClientRect();
  row.scrollLeft += inner.left + inner.width / 2 - (outer.left + outer.width / 2);
}

// Records the tab in the URL, so that a reload reopens it and Back returns to the previous tab.
function onTabChanged(opened, lang) {
  if (lang !== root.lang) setLanguage(lang);
  tab = opened;
  root.dataset.tab = opened;
  setTimeout(scrollTabIntoView);
  if (root.dataset.stage !== "ready" || root.dataset.view !== "game" || currentRoute() === tab) return;
  history[currentRoute().startsWith(`${tab}/`) ? "replaceState" : "pushState"](null, "", `#${tab}`);
}

function setLanguage(lang) {
  root.lang = lang;
  document.title = root.getAttribute(`data-title-${lang}`);
  const url = new URL(location);
  url.searchParams.delete("lang");
  try {
    localStorage.setItem("dynasty-language", lang);
  } catch {
    url.searchParams.set("lang", lang);
  }
  history.replaceState(null, "", url);
  showRoute();
}

function onProgress(bytes) {
  fetched += bytes;
  if (root.dataset.stage !== "loading") return;
  const bar = document.querySelector("progress");
  const megabytes = (size) => (size / 1e6).toLocaleString(root.lang, { minimumFractionDigits: 1, maximumFractionDigits: 1 });
  element("megabytes").textContent = `${megabytes(fetched)} / ${megabytes(TOTAL_BYTES)}`;
  bar.value = fetched / TOTAL_BYTES;
  if (fetched >= TOTAL_BYTES) {
    root.dataset.stage = "starting";
    bar.removeAttribute("value"); // indeterminate: the start-up time is unknown
  }
}

function fail(reason) {
  root.dataset.stage = "failed";
  element("reason").textContent = reason?.message ?? reason ?? "";
  worker?.terminate();
}

// On a phone, scrolls past the header if that is needed to show the whole of a lesson's map.
function showFromTop(app) {
  scrollTo(0, 0);
  for (const part of [".dy-scene", ".dy-page"]) app.querySelector(part)?.scrollIntoView({ block: "nearest" });
}

async function showApp(widgets, model) {
  const app = element("app");
  app.hidden = true;
  await widgets.show(model, app);
  await new Promise((resolve) => setTimeout(resolve)); // the child views render asynchronously
  const text = element(root.dataset.view === "game" ? "minute" : "reading");
  const isReading = root.dataset.view === "reading" || (scrollY > READING_PX && ["learn", "home"].includes(tab));
  const top = text.getBoundingClientRect().top;
  app.hidden = false;
  root.dataset.stage = "ready";
  element("ready").hidden = !isReading;
  scrollTabIntoView();
  if (isReading) scrollBy(0, text.getBoundingClientRect().top - top);
  else showFromTop(app);
  if (root.dataset.view === "game") history.replaceState(null, "", `#${tab}`);
  new IntersectionObserver(([seen]) => (element("ready").hidden ||= seen.isIntersecting), { threshold: 0.5 }).observe(app);
}

function reloadAtStart() {
  history.replaceState(null, "", location.pathname + location.search);
  location.reload();
}

async function eraseAndReload() {
  if (!confirm(document.querySelector(`#afresh-question .in-${root.lang}`).textContent)) return;
  worker?.terminate();
  await eraseAll();
  reloadAtStart();
}

function start() {
  worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  post({ lang: root.lang, place: isInApp(currentRoute()) ? currentRoute() : "" });
  const loading = loadWidgets(onProgress, post);
  let widgets = null;
  let queue = loading.then((loaded) => (widgets = loaded)).catch(fail);
  const handle = (message) => {
    if (message.kind === "storage") element("unkept").hidden = message.works;
    else if (message.kind === "tab") onTabChanged(message.tab, message.lang);
    else if (message.kind === "show") showApp(widgets, message.model).catch(fail);
    else widgets.receive(message);
  };
  worker.onerror = fail;
  worker.onmessage = ({ data }) => {
    const messages = JSON.parse(data);
    if (messages[0].kind === "fetched") onProgress(messages[0].bytes);
    else if (messages[0].kind === "failed") fail(messages[0].reason);
    else queue = queue.then(() => widgets && messages.forEach(handle)).catch(fail);
  };
}

for (const button of document.querySelectorAll(".language")) {
  button.onclick = () => {
    setLanguage(button.lang);
    post({ kind: "language", lang: button.lang });
  };
}
for (const link of document.querySelectorAll("a[href='#game']")) link.onclick = () => setTimeout(scrollTo, 0, 0, 0);
element("afresh").onclick = eraseAndReload;
onErased(reloadAtStart);
history.scrollRestoration = "manual";
addEventListener("click", saveScrollPosition, { capture: true });
addEventListener("scroll", () => {
  clearTimeout(scrollTimer);
  scrollTimer = setTimeout(saveScrollPosition, SCROLL_DEBOUNCE_MS);
});
// Otherwise a pending save from the previous page would overwrite the position that Back restores.
addEventListener("popstate", () => clearTimeout(scrollTimer));
addEventListener("hashchange", onHashChange);
showRoute();
if (root.dataset.stage === "loading") start();
