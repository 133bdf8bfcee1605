// The front page: the progress, the language, and which place its address points to. Its wording is in the page.
import { sizeOf } from "./parcels.js";
import { GAME, parcelsWith } from "./python.js";
import { read } from "./reading.js";
import { eraseAll, whenErased } from "./store.js";
import { loadWidgets } from "./widgets.js";

const root = document.documentElement;
const element = (id) => document.getElementById(id);
const TOTAL = sizeOf([...parcelsWith(GAME), "widgets"]);
const READING_PX = 120; // whoever has scrolled this far is reading, and keeps their place when the app appears
const SETTLED_MS = 300;

let worker = null;
let scrollTimer = null;
let fetched = 0;
let tab = ""; // the app's

const post = (message, buffers = []) => worker?.postMessage({ message: JSON.stringify(message), buffers });

function place() {
  try {
    return decodeURIComponent(location.hash.slice(1));
  } catch {
    return "";
  }
}

const isInApp = (where) => where && where !== "game" && !where.startsWith("read/");

async function follow() {
  const scrolled = history.state?.scrolled;
  const [first, name, anchor] = place().split("/");
  root.dataset.view = first === "read" ? "reading" : "game";
  for (const link of document.querySelectorAll("nav a")) {
    const isCurrent = link.hash === (first === "read" ? `#read/${name}` : "#game");
    link.ariaCurrent = isCurrent ? "page" : null;
  }
  element("unread").hidden = first !== "read" || (await read(name, anchor, root.lang, scrolled));
}

// So that Back and a reload return a reader to where they were.
function noteScroll() {
  clearTimeout(scrollTimer);
  if (place().startsWith("read/")) history.replaceState({ scrolled: scrollY }, "");
}

function navigate() {
  if (isInApp(place())) post({ kind: "go", place: place() });
  if (!place().startsWith("read/")) element("ready").hidden = true;
  scrollTo(0, 0);
  follow();
}

function slideToTab() {
  const [row, chosen] = [".dy-top", `.dy-tab-${tab}`].map((selector) => document.querySelector(selector));
  if (!chosen) return;
  const [outer, inner] = [row, chosen].map((each) => each.getBoundingClientRect());
  row.scrollLeft += inner.left + inner.width / 2 - (outer.left + outer.width / 2);
}

// So that a reload comes back to the tab, and Back leads to the one before.
function noteTab(opened, lang) {
  if (lang !== root.lang) speak(lang);
  tab = root.dataset.tab = opened;
  setTimeout(slideToTab);
  if (root.dataset.stage !== "ready" || root.dataset.view !== "game" || place() === tab) return;
  history[place().startsWith(`${tab}/`) ? "replaceState" : "pushState"](null, "", `#${tab}`);
}

function speak(lang) {
  root.lang = lang;
  document.title = root.getAttribute(`data-title-${lang}`);
  const address = new URL(location);
  address.searchParams.delete("lang");
  try {
    localStorage.setItem("dynasty-language", lang);
  } catch {
    address.searchParams.set("lang", lang);
  }
  history.replaceState(null, "", address);
  follow();
}

function count(bytes) {
  fetched += bytes;
  if (root.dataset.stage !== "loading") return;
  const bar = document.querySelector("progress");
  const megabytes = (size) => (size / 1e6).toLocaleString(root.lang, { minimumFractionDigits: 1, maximumFractionDigits: 1 });
  element("megabytes").textContent = `${megabytes(fetched)} / ${megabytes(TOTAL)}`;
  bar.value = fetched / TOTAL;
  if (fetched >= TOTAL) {
    root.dataset.stage = "starting";
    bar.removeAttribute("value"); // how long that takes is not known
  }
}

function fail(reason) {
  root.dataset.stage = "failed";
  element("reason").textContent = reason?.message ?? reason ?? "";
  worker?.terminate();
}

// On a phone, the header gives way to the whole of a lesson's map.
function showFromTop(app) {
  scrollTo(0, 0);
  for (const part of [".dy-scene", ".dy-page"]) app.querySelector(part)?.scrollIntoView({ block: "nearest" });
}

async function showApp(widgets, model) {
  const app = element("app");
  app.hidden = true;
  await widgets.show(model, app);
  await new Promise((resolve) => setTimeout(resolve)); // for its children's views, which are promises
  const text = element(root.dataset.view === "game" ? "minute" : "reading");
  const isReading = root.dataset.view === "reading" || (scrollY > READING_PX && ["learn", "home"].includes(tab));
  const top = text.getBoundingClientRect().top;
  app.hidden = false;
  root.dataset.stage = "ready";
  element("ready").hidden = !isReading;
  slideToTab();
  if (isReading) scrollBy(0, text.getBoundingClientRect().top - top);
  else showFromTop(app);
  if (root.dataset.view === "game") history.replaceState(null, "", `#${tab}`);
  new IntersectionObserver(([seen]) => (element("ready").hidden ||= seen.isIntersecting), { threshold: 0.5 }).observe(app);
}

function startAgain() {
  history.replaceState(null, "", location.pathname + location.search);
  location.reload();
}

async function startAfresh() {
  if (!confirm(document.querySelector(`#afresh-question .in-${root.lang}`).textContent)) return;
  worker?.terminate();
  await eraseAll();
  startAgain();
}

function start() {
  worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  post({ lang: root.lang, place: isInApp(place()) ? place() : "" });
  const loading = loadWidgets(count, post);
  let widgets = null;
  let waiting = loading.then((loaded) => (widgets = loaded)).catch(fail);
  const handle = (message) => {
    if (message.kind === "storage") element("unkept").hidden = message.works;
    else if (message.kind === "tab") noteTab(message.tab, message.lang);
    else if (message.kind === "show") showApp(widgets, message.model).catch(fail);
    else widgets.take(message);
  };
  worker.onerror = fail;
  worker.onmessage = ({ data }) => {
    const messages = JSON.parse(data);
    if (messages[0].kind === "fetched") count(messages[0].bytes);
    else if (messages[0].kind === "failed") fail(messages[0].reason);
    else waiting = waiting.then(() => widgets && messages.forEach(handle)).catch(fail);
  };
}

for (const button of document.querySelectorAll(".language")) {
  button.onclick = () => {
    speak(button.lang);
    post({ kind: "language", lang: button.lang });
  };
}
for (const link of document.querySelectorAll("a[href='#game']")) link.onclick = () => setTimeout(scrollTo, 0, 0, 0);
element("afresh").onclick = startAfresh;
whenErased(startAgain);
history.scrollRestoration = "manual";
addEventListener("click", noteScroll, { capture: true });
addEventListener("scroll", () => {
  clearTimeout(scrollTimer);
  scrollTimer = setTimeout(noteScroll, SETTLED_MS);
});
// Or a late note of the page that was left would overwrite the place that Back is about to restore.
addEventListener("popstate", () => clearTimeout(scrollTimer));
addEventListener("hashchange", navigate);
follow();
if (root.dataset.stage === "loading") start();
