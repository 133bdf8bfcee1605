// The front page: loading progress, the language, and routing by the URL's hash. All text is in index.html.
import { totalSize } from "./bundles.js";
import { askToPersist } from "./persistence.js";
import { GAME_BUNDLES, withPyodide } from "./python.js";
import { showArticle } from "./reading.js";
import { Renderer } from "./renderer.js";
import { eraseAll, onErased } from "./store.js";

const root = document.documentElement;
const element = (id) => document.getElementById(id);
const TOTAL_BYTES = totalSize(withPyodide(GAME_BUNDLES));
const READING_PX = 120; // a visitor who has scrolled this far keeps their position when the app appears
const SCROLL_DEBOUNCE_MS = 300;
const TABS_WITH_INTRO = ["learn", "home"];

const renderer = new Renderer(element("app"), (request) => worker.postMessage(request));
let worker = null;
let scrollTimer = null;
let fetched = 0;
let opening = null; // the language and the route that the app was started with
let shown = null; // the app's last update
let knownHash = location.hash; // differs from the URL's while a `hashchange` event is on its way
let isRouting = true; // the app is opening the URL's own route, so its answer makes no new entry in the history

function currentRoute() {
  try {
    return decodeURIComponent(location.hash.slice(1));
  } catch {
    return "";
  }
}

const isInArticle = () => currentRoute().startsWith("read/");
// Empty in an article, and for "game", which means whichever tab is open.
const appRoute = () => (isInArticle() || currentRoute() === "game" ? "" : currentRoute());

// Marks a tab and its place in the header. The place's link then leads back to that tab, as in the app.
function markInHeader(tab) {
  for (const place of document.querySelectorAll("header [data-tabs]")) {
    const row = element(place.dataset.row);
    row.hidden = !place.dataset.tabs.split(" ").includes(tab);
    place.setAttribute("aria-current", !row.hidden);
    for (const link of row.children) {
      link.setAttribute("aria-current", link.hash === `#${tab}` && "page");
      if (link.hash === `#${tab}` && !isInArticle()) place.setAttribute("href", link.hash);
    }
  }
}

async function showRoute() {
  const [first, name, anchor] = currentRoute().split("/");
  root.dataset.view = isInArticle() ? "reading" : "game";
  if (isInArticle()) {
    markInHeader(`read/${name}`);
    const isShown = await showArticle(name, anchor, root.lang, history.state?.scrolled);
    element("unread").hidden = isShown || !isInArticle();
  } else {
    markInHeader(appRoute() ? first : "learn");
    element("unread").hidden = true;
    document.title = shown?.title ?? root.getAttribute(`data-title-${root.lang}`);
  }
}

// Lets Back and a reload restore the scroll position in an article.
function saveScrollPosition() {
  clearTimeout(scrollTimer);
  if (isInArticle()) history.replaceState({ scrolled: scrollY }, "");
}

// Records the app's tab in the URL, so that a reload reopens it and Back returns to the previous tab.
function recordTab(method) {
  if (isInArticle() || location.hash !== knownHash) return;
  if (currentRoute() !== shown.route) history[method](null, "", `#${shown.route}`);
  knownHash = location.hash;
  showRoute();
}

function leaveIntro() {
  element("ready").hidden = true;
  element("minute").hidden = !TABS_WITH_INTRO.includes(shown.route);
  scrollTo(0, 0);
}

function requestRoute() {
  isRouting = true;
  renderer.request({ kind: "route", route: appRoute() });
}

function onHashChange() {
  knownHash = location.hash;
  scrollTo(0, 0);
  if (shown && !isInArticle()) {
    leaveIntro();
    if (!appRoute()) return recordTab("replaceState");
    requestRoute();
  }
  showRoute();
}

function setLanguage(lang) {
  root.lang = lang;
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
  element("app").inert = true;
  worker?.terminate();
}

// Draws the first update. The page is left at its top, unless the visitor is reading.
function showApp(update) {
  const isReading = isInArticle() || scrollY > READING_PX;
  const text = element(isInArticle() ? "reading" : "minute");
  const top = text.getBoundingClientRect().top;
  shown = update;
  renderer.apply(update);
  root.dataset.stage = "ready";
  element("ready").hidden = false;
  if (isReading) scrollBy(0, text.getBoundingClientRect().top - top);
  else leaveIntro();
  new IntersectionObserver(([seen]) => (element("ready").hidden ||= seen.isIntersecting), { threshold: 0.5 }).observe(element("app"));
  if (root.lang !== opening.lang) renderer.request({ kind: "language", lang: root.lang });
  if (appRoute() && appRoute() !== opening.route) requestRoute();
}

function onUpdate(update) {
  const earlier = shown ?? update;
  if (shown) renderer.apply(update);
  else showApp(update);
  shown = update;
  if (update.route !== earlier.route && !isInArticle()) leaveIntro();
  if (update.lang !== root.lang && renderer.isUpToDate) setLanguage(update.lang);
  if (isRouting && renderer.isUpToDate) {
    isRouting = false;
    recordTab("replaceState");
  } else if (!isRouting && update.title !== earlier.title) {
    recordTab("pushState");
  }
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

const WORKER_MESSAGES = {
  fetched: ({ bytes }) => onProgress(bytes),
  started: () => worker.postMessage((opening = { lang: root.lang, route: appRoute() })),
  update: ({ json }) => onUpdate(JSON.parse(json)),
  storage: ({ works }) => (element("unkept").hidden = works),
  changed: askToPersist,
  failed: ({ reason }) => fail(reason),
};

function start() {
  worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  worker.onerror = fail;
  worker.onmessage = ({ data }) => {
    try {
      WORKER_MESSAGES[data.kind](data);
    } catch (failure) {
      fail(failure);
    }
  };
}

for (const button of document.querySelectorAll(".language")) {
  button.onclick = () => {
    setLanguage(button.lang);
    document.querySelector(`.in-${button.lang} .language`).focus({ preventScroll: true });
    if (shown) renderer.request({ kind: "language", lang: button.lang });
  };
}
element("ready").onclick = (event) => {
  if (isInArticle()) return;
  event.preventDefault(); // the address names the tab already
  leaveIntro();
};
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
