// What ipywidgets cannot do: keep keys and focus inside the panel, scroll responses into view, measure the room for a
// table, place tips, speak to a screen reader, detect a long press and a lost kernel, signal a player's turn, report the
// pointer on a graph or the editor's map, and show HTML that a notebook must not store.
// This script contains no game rules and no messages.

const LONG_PRESS_MS = 450;
const KERNEL_POLL_MS = 500;
const POLLS_UNTIL_LOST = 6;
const LEGAL_CARD = ".dy-playing .dy-card:not(.dy-refused)";
// Where the focus goes when its button has gone, the likeliest next step first.
const NEXT_STEPS = [
  ".dy-unlock", LEGAL_CARD, ".dy-option", ".dy-target-list select", ".dy-offer", ".dy-answer",
  ".dy-download-archive a", ".dy-autoplay", ".dy-primary:not(.dy-back)",
];
// What is scrolled into view when a click or a key makes it appear.
const RESPONSES = `.dy-alert [role], .dy-verdict :is([role], [data-news]), .dy-victor, .dy-scroll,
  .dy-form.dy-asked-for, .dy-table, .dy-replayed > .dy-tools, .dy-in-view`;
const TOGGLES = ".dy-playing .dy-card, .dy-option, .dy-more"; // are "not pressed" while they are not chosen
const CLIPPED_TEXTS = ".dy-ask, .dy-words, .dy-advice, .dy-explained";
// A tip never covers the first of these. It covers an exercise's text only if it has no other place, and the last only if
// no free place is near.
const NEVER_COVERED = `.dy-task, .dy-words, .dy-feedback, .dy-refusal, .dy-headline, .dy-latest, .dy-notes, .dy-alert,
  :is(.dy-move-choices, .dy-answers, .dy-ways-on) :is(button, select)`;
const EXERCISE_TEXT = ".dy-intro";
const SELDOM_COVERED = ".dy-pieces > :not(.dy-spoken), .dy-laid, .dy-face svg";
const TIP_GAP_PX = 4;
const NOTEBOOK_MARGIN_PX = 16;
const MIN_DRAG_PX = 6;
const RENDER_DELAY_MS = 300;
const RESPONSE_MS = 2000;
const CHIME_HERTZ = 880;
const CHIME_SECONDS = 0.4;
const VIBRATION_MS = 200;
const ARROWS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

const isUsable = (element) => element.isConnected && !element.disabled && element.getClientRects().length > 0;
const usable = (within, selector) => [...within.querySelectorAll(selector)].filter(isUsable);

function setAttribute(element, name, value) {
  if (value === null) element.removeAttribute(name);
  else if (element.getAttribute(name) !== value) element.setAttribute(name, value);
}

function afterChanges(panel, signal, action) {
  let isDue = false;
  const watcher = new MutationObserver(() => {
    if (isDue) return;
    isDue = true;
    requestAnimationFrame(() => {
      isDue = false;
      action();
    });
  });
  watcher.observe(panel, { subtree: true, childList: true, attributeFilter: ["class", "disabled"] });
  signal.addEventListener("abort", () => watcher.disconnect());
}

function keepKeys(panel, signal) {
  panel.dataset.lmSuppressShortcuts = "true";
  panel.tabIndex = -1;
  panel.addEventListener("keydown", (event) => {
    event.stopPropagation();
    if (event.key === "Enter" && event.target.matches("input")) usable(panel, ".dy-submit")[0]?.click();
    if (!event.target.matches("button")) return;
    // A key that is held down would go on to press the next turn's button.
    if (event.repeat && event.key === "Enter") event.preventDefault();
    const group = event.target.closest(".dy-hand, .dy-options, .dy-places, .dy-tabs");
    if (group && event.key in ARROWS) {
      const buttons = usable(group, "button");
      buttons.at((buttons.indexOf(event.target) + ARROWS[event.key]) % buttons.length).focus();
      event.preventDefault();
    }
  }, { signal });
}

function keepFocus(panel, signal) {
  let focused = null; // the element that has the focus, while that is in this panel
  let isWaiting = false; // for a next step to appear
  let wasLegal = false; // the focus leaves a card once that card can no longer be played
  const restoreFocus = () => {
    if (!focused || !isUsable(panel)) return;
    if (isUsable(focused) && !isWaiting && (!wasLegal || focused.matches(LEGAL_CARD))) return;
    const next = NEXT_STEPS.flatMap((selector) => usable(panel, selector))[0];
    // Focus the container of the button that shows a hand, so that an extra Enter does not press it.
    const stop = next ? next.closest(".dy-gate") : panel;
    if (stop) stop.tabIndex = -1;
    (stop ?? next).focus({ preventScroll: true });
    isWaiting = Boolean(stop);
  };
  document.addEventListener("focusin", (event) => {
    // A notebook takes the focus for its cell when a button vanishes.
    if (focused && !isUsable(focused) && event.target !== panel && event.target.contains(panel)) return restoreFocus();
    focused = panel.contains(event.target) ? event.target : null;
    isWaiting = false;
    wasLegal = event.target.matches(LEGAL_CARD);
  }, { signal });
  document.addEventListener("pointerdown", (event) => {
    if (!panel.contains(event.target)) focused = null;
  }, { signal, capture: true });
  afterChanges(panel, signal, restoreFocus);
}

// Focuses the field that `request_focus` has marked, if this page's own click or key has just led to that.
function focusMarkedFields(panel, signal) {
  const served = new Set();
  let askedAt = -Infinity;
  for (const name of ["click", "keydown", "change"]) {
    panel.addEventListener(name, () => (askedAt = performance.now()), { signal, capture: true });
  }
  afterChanges(panel, signal, () => {
    for (const field of usable(panel, "[class*=dy-focus-]")) {
      const [mark] = field.className.match(/dy-focus-\d+/);
      if (!served.has(mark) && performance.now() - askedAt < RESPONSE_MS) field.querySelector("input, textarea, select").focus();
      served.add(mark);
    }
  });
}

function scrollToResponses(panel, signal) {
  let askedAt = -Infinity;
  let isChoosingFiles = false; // the file dialog may stay open for longer than RESPONSE_MS
  let shown = [];
  for (const name of ["click", "keydown", "change"]) {
    panel.addEventListener(name, (event) => {
      askedAt = performance.now();
      isChoosingFiles = event.target.matches(".widget-upload");
      shown = usable(panel, RESPONSES);
    }, { signal, capture: true });
  }
  afterChanges(panel, signal, () => {
    if (performance.now() - askedAt > RESPONSE_MS && !isChoosingFiles) return;
    const response = usable(panel, RESPONSES).find((each) => !shown.includes(each));
    (response?.closest(".dy-verdict, .dy-words") ?? response)?.scrollIntoView({ block: "nearest" });
    isChoosingFiles &&= !response;
  });
}

// A long job ends too late for `scrollToResponses`. Its result is shown unless the reader has gone elsewhere or is typing.
function scrollToLateResults(panel, signal) {
  const findBusy = () => usable(panel, ".dy-running")[0]?.closest(".dy-panel");
  let busy = findBusy();
  afterChanges(panel, signal, () => {
    const owner = busy;
    busy = findBusy();
    if (!owner || busy || document.activeElement?.matches("input, textarea")) return;
    const { top, bottom } = owner.getBoundingClientRect();
    if (top > innerHeight || bottom < 0) return;
    const result = usable(owner, ".dy-alert [role], .dy-late-result")[0];
    result?.scrollIntoView({ block: result.matches(".dy-late-result") ? "start" : "nearest" });
  });
}

// A number's field is a text widget, so that the kernel sees what was typed. This gives it arrows and a phone's keypad.
function makeNumberInputs(panel, signal) {
  const convert = () => {
    for (const input of panel.querySelectorAll(".dy-numeric input[type=text]")) {
      input.step = input.closest(".dy-numeric").className.match(/dy-step-(\d+)/)[1];
      input.type = "number";
    }
  };
  convert();
  afterChanges(panel, signal, convert);
}

// Scrolls to the top of a new exercise, only once, so that the reader can then scroll freely.
function showExercises(panel, signal) {
  const current = () => usable(panel, "[data-step]")[0];
  let step = current()?.dataset.step;
  let askedAt = -Infinity;
  panel.addEventListener("click", () => (askedAt = performance.now()), { signal, capture: true });
  afterChanges(panel, signal, () => {
    const [heading, earlier] = [current(), step];
    step = heading?.dataset.step;
    if (!heading || step === earlier || performance.now() - askedAt > RESPONSE_MS) return;
    for (const part of [heading.closest(".dy-scene"), heading]) part.scrollIntoView({ block: "nearest" });
  });
}

// Scrolls a new panel into view, as its cell's Start button may have been at the bottom of the screen.
function showWhenStarted(panel) {
  if (panel.closest(".dy-automatic-output")) return; // nobody has asked for it
  const show = () => panel.closest(".jp-Cell.jp-mod-active") && panel.scrollIntoView({ block: "nearest" });
  setTimeout(show, RENDER_DELAY_MS);
}

// Tells the stylesheets that a game is shown, and how much of the window's height is taken by other things.
// `data-at-table` on the root element asks the page around the app to hide its own header on a phone.
function fitTable(panel, signal) {
  let shown = null;
  const fit = () => {
    const board = usable(panel, ".dy-table .dy-board")[0] ?? null;
    const cell = panel.closest(".jp-Cell");
    const state = board && (board.matches(".dy-menu-open") ? "menu" : "playing");
    setAttribute(panel, "data-table", state);
    document.documentElement.toggleAttribute("data-at-table", Boolean(document.querySelector('.dy[data-table="playing"]')));
    if (board && board !== shown && !cell) scrollTo(0, 0);
    shown = board;
    if (state !== "playing") return;
    const notebook = cell?.closest(".jp-WindowedPanel-outer");
    const start = cell ? panel.getBoundingClientRect().top : -scrollY;
    const around = notebook ? innerHeight - notebook.clientHeight + NOTEBOOK_MARGIN_PX : 0;
    const taken = `${Math.ceil(board.getBoundingClientRect().top - start + around)}px`;
    if (panel.style.getPropertyValue("--taken") !== taken) panel.style.setProperty("--taken", taken);
  };
  const sizes = new ResizeObserver(() => requestAnimationFrame(fit)); // also reports that the page has hidden the panel
  sizes.observe(panel);
  addEventListener("resize", fit, { signal });
  signal.addEventListener("abort", () => {
    sizes.disconnect();
    requestAnimationFrame(fit);
  });
  afterChanges(panel, signal, fit);
  fit();
}

// Escape closes the table's menu, and on a phone all that lies over the board. So does a click elsewhere, which on a
// phone lands on the backdrop.
function closeOverlays(panel, signal) {
  panel.addEventListener("keydown", (event) => {
    if (event.key === "Escape") usable(panel, ".dy-backdrop, .dy-menu-open .dy-more").at(-1)?.click();
  }, { signal });
  document.addEventListener("pointerdown", (event) => {
    if (event.target.closest(".dy-tools") || usable(panel, ".dy-backdrop").length) return;
    usable(panel, ".dy-menu-open .dy-more")[0]?.click();
  }, { signal });
}

// Turns the classes and the hidden text that Python can set into ARIA attributes, which it cannot.
function exposeStates(panel, signal) {
  const expose = () => {
    for (const button of panel.querySelectorAll("button")) {
      const isChosen = button.matches(".dy-chosen, .dy-lifted");
      if (button.closest(".dy-top")) setAttribute(button, "aria-current", isChosen ? "page" : null);
      else setAttribute(button, "aria-pressed", isChosen || button.matches(TOGGLES) ? String(isChosen) : null);
    }
    for (const text of panel.querySelectorAll(CLIPPED_TEXTS)) {
      setAttribute(text, "tabindex", text.scrollHeight > text.clientHeight + 1 ? "0" : null); // to scroll it by keys
    }
    for (const name of panel.querySelectorAll(".dy-spoken-name")) {
      const button = name.parentElement.querySelector("button");
      if (button) setAttribute(button, "aria-label", name.textContent.trim() || null);
    }
  };
  expose();
  afterChanges(panel, signal, expose);
}

// Keeps a line in one live region for each element that has `data-news`. Only the lines that are added are spoken.
// A line goes when its element does, so that nothing is left of one player's secrets for the next.
function announceNews(panel, signal) {
  let lines = new Map();
  const announce = () => {
    const region = panel.querySelector(".dy-live [role=log]");
    if (!region) return;
    const earlier = lines;
    lines = new Map();
    for (const source of panel.querySelectorAll("[data-news]")) {
      if (source.closest(".dy-hidden")) continue;
      const text = (source.querySelector("summary") ?? source).innerText.trim();
      const key = `${source.dataset.news} ${text}`;
      if (lines.has(key)) continue;
      lines.set(key, earlier.get(key) ?? Object.assign(document.createElement("p"), { textContent: text }));
    }
    for (const [key, line] of earlier) if (!lines.has(key)) line.remove();
    region.append(...[...lines.values()].filter((line) => !line.isConnected));
  };
  announce();
  afterChanges(panel, signal, announce);
}

function overlap(one, other) {
  const width = Math.min(one.right, other.right) - Math.max(one.left, other.left);
  const height = Math.min(one.bottom, other.bottom) - Math.max(one.top, other.top);
  return Math.max(0, width) * Math.max(0, height);
}

// Moves a tip from where the stylesheet puts it to the best place along the edges of what it should not cover.
function placeTip(panel, tip) {
  tip.style.translate = "";
  const rectOf = (element) => element.getBoundingClientRect();
  const own = rectOf(tip);
  const around = rectOf(panel);
  const scroller = panel.closest(".jp-WindowedPanel-outer");
  const sight = scroller ? rectOf(scroller) : { top: 0, bottom: innerHeight };
  const room = {
    left: around.left, right: around.right, top: Math.max(around.top, sight.top), bottom: Math.min(around.bottom, sight.bottom),
  };
  const subject = rectOf(tip.closest(".dy-tipped, .dy-gate"));
  const never = usable(panel, NEVER_COVERED).map(rectOf);
  const text = usable(panel, EXERCISE_TEXT).map(rectOf);
  const seldom = usable(panel, SELDOM_COVERED).map(rectOf);
  const tops = [subject, ...never, ...text, ...seldom].flatMap((each) => [each.top - own.height - TIP_GAP_PX, each.bottom + TIP_GAP_PX]);
  let best = { cost: Infinity };
  for (const left of [own.left, room.left + TIP_GAP_PX, room.right - own.width - TIP_GAP_PX]) {
    for (const top of [own.top, room.top, room.bottom - own.height, ...tops]) {
      const place = { left, top, right: left + own.width, bottom: top + own.height };
      const covered = (parts) => parts.reduce((sum, part) => sum + overlap(place, part), 0);
      const outside = own.width * own.height - overlap(place, room);
      const distance = Math.hypot(left - own.left, top - own.top);
      const cost = 1000 * covered(never) + outside + covered([subject, ...text]) / 2 + covered(seldom) / 50 + distance;
      if (cost < best.cost) best = { cost, left, top };
    }
  }
  tip.style.translate = `${best.left - own.left}px ${best.top - own.top}px`;
}

function placeTips(panel) {
  for (const tip of usable(panel, ".dy-tip")) {
    if (getComputedStyle(tip).position === "absolute") placeTip(panel, tip);
  }
}

// The stylesheet shows a tip on hover and on focus, and it must move when the parts around it do.
function keepTipsClear(panel, signal) {
  const place = () => placeTips(panel);
  for (const name of ["pointerover", "focusin", "keyup"]) panel.addEventListener(name, place, { signal, capture: true });
  for (const name of ["scroll", "resize"]) addEventListener(name, place, { signal, capture: true });
  afterChanges(panel, signal, place);
}

function showTipsOnLongPress(panel, signal) {
  let timer, pressed;
  const on = (name, handler) => panel.addEventListener(name, handler, { signal, capture: true });
  const release = () => {
    clearTimeout(timer);
    pressed?.removeAttribute("data-pressed");
    pressed = null;
  };
  const press = (target) => {
    pressed = target;
    target.setAttribute("data-pressed", "");
    placeTips(panel);
  };
  on("pointerdown", (event) => {
    release();
    const target = event.pointerType !== "mouse" && event.target.closest(".dy-tipped");
    if (target) timer = setTimeout(press, LONG_PRESS_MS, target);
  });
  on("pointerup", () => clearTimeout(timer));
  on("pointercancel", () => clearTimeout(timer));
  on("keydown", release);
  const swallow = (event) => {
    event.preventDefault();
    event.stopPropagation();
  };
  on("click", (event) => pressed && swallow(event));
  on("contextmenu", (event) => event.pointerType === "touch" && event.target.closest(".dy-tipped") && swallow(event));
}

function watchKernel(panel, manager, signal) {
  const kernel = manager.kernel;
  if (!kernel) return;
  let hasDied = false;
  let pollsDisconnected = 0;
  const noteStatus = () => (hasDied ||= ["dead", "restarting", "autorestarting"].includes(kernel.status));
  kernel.statusChanged.connect(noteStatus);
  const timer = setInterval(() => {
    pollsDisconnected = kernel.connectionStatus === "connected" ? 0 : pollsDisconnected + 1;
    panel.toggleAttribute("data-lost", hasDied || kernel.isDisposed || pollsDisconnected >= POLLS_UNTIL_LOST);
  }, KERNEL_POLL_MS);
  signal.addEventListener("abort", () => {
    clearInterval(timer);
    kernel.statusChanged.disconnect(noteStatus);
  });
}

let audio = null; // it outlives the panel, which a reconnection replaces

function chime() {
  const tone = new OscillatorNode(audio, { frequency: CHIME_HERTZ });
  const volume = new GainNode(audio);
  volume.gain.setValueAtTime(0.3, audio.currentTime).exponentialRampToValueAtTime(0.001, audio.currentTime + CHIME_SECONDS);
  tone.connect(volume).connect(audio.destination);
  tone.start();
  tone.stop(audio.currentTime + CHIME_SECONDS);
}

// In a room, puts `data-title` before the page's title, and gives the `data-signal` when that appears or is chosen.
// It does not wait for a frame, as a hidden tab draws none.
function signalTurn(panel, signal) {
  let shown = {};
  const show = (now) => {
    if (shown.title && document.title.startsWith(shown.title)) document.title = document.title.slice(shown.title.length);
    if (now.title) document.title = now.title + document.title;
    const isChosen = shown.signal && now.signal !== shown.signal;
    if (isChosen || (now.title && !shown.title)) {
      if (now.signal === "sound" && audio?.state === "running") chime();
      if (now.signal === "vibration") navigator.vibrate?.(VIBRATION_MS);
    }
    shown = now;
  };
  const check = () => {
    const now = { ...panel.querySelector("[data-signal]")?.dataset };
    if (now.signal !== shown.signal || now.title !== shown.title || !document.title.startsWith(now.title ?? "")) show(now);
  };
  // A browser lets a page start its sound only during a click.
  panel.addEventListener("click", ({ target }) => {
    if (shown.signal === "sound" || target.closest(".dy-signals")) (audio ??= new AudioContext()).resume();
  }, { signal, capture: true });
  const watcher = new MutationObserver(check);
  watcher.observe(panel, { subtree: true, childList: true });
  watcher.observe(document.querySelector("title") ?? document.head, { childList: true }); // JupyterLab also sets it
  signal.addEventListener("abort", () => {
    watcher.disconnect();
    show({});
  });
  check();
}

// A notebook may store its widgets' state, but never their messages. So this HTML comes as a message, when asked for.
function showUnsavedHtml(element, model) {
  const show = (html) => (element.innerHTML = html); // escaped by render/html.py
  model.on("msg:custom", show);
  model.send({});
  return () => model.off("msg:custom", show);
}

// A replay does not go on in a browser tab that nobody sees. Its board comes back into view when a button under it
// picks a moment.
function followReplay(panel, signal) {
  document.addEventListener("visibilitychange", () => document.hidden && panel.querySelector(".dy-pause")?.click(), { signal });
  panel.addEventListener("click", (event) => {
    const board = event.target.closest(".dy-turning-point, .dy-mistake")?.closest(".dy-panel").querySelector(".dy-replayed");
    board?.querySelector(".dy-tools").scrollIntoView({ block: "nearest" });
  }, { signal });
}

// A city's button handles clicks on it. Other clicks and all drags are sent as fractions of the map's size.
function reportPointer(map, model, signal) {
  let press = null;
  let hasDragged = false;
  const on = (target, name, handler) => target.addEventListener(name, handler, { signal, capture: true });
  const fractions = (event) => {
    const box = map.getBoundingClientRect();
    return [(event.clientX - box.left) / box.width, (event.clientY - box.top) / box.height];
  };
  const release = () => {
    press = null;
    map.removeAttribute("data-dragging");
  };
  on(map, "pointerdown", (event) => {
    hasDragged = false;
    if (event.button !== 0 || event.target.closest(".dy-city-list")) return;
    press = { x: event.clientX, y: event.clientY, start: fractions(event), isOnCity: event.target.matches(".dy-city") };
  });
  on(document, "pointermove", (event) => {
    if (!press) return;
    hasDragged ||= Math.hypot(event.clientX - press.x, event.clientY - press.y) >= MIN_DRAG_PX;
    map.toggleAttribute("data-dragging", hasDragged && (press.isOnCity || !usable(map, ".dy-city").length));
    const [x, y] = fractions(event);
    map.style.setProperty("--pointer-x", `${100 * x}%`);
    map.style.setProperty("--pointer-y", `${100 * y}%`);
  });
  on(document, "pointerup", (event) => {
    if (press && hasDragged) model.send({ path: [press.start, fractions(event)], is_on_city: press.isOnCity });
    release();
  });
  on(document, "pointercancel", release);
  // Not on `pointerup`: a name that was being typed must reach the kernel first, and a touch commits it only now.
  on(map, "click", (event) => {
    if (hasDragged && event.detail) event.stopPropagation();
    else if (!event.target.closest(".dy-city, .dy-city-list") && event.detail === 1) {
      model.send({ path: [fractions(event)], is_on_city: false });
    }
  });
}

export default {
  render({ model, el }) {
    if (model.get("job") === "unsaved_html") return showUnsavedHtml(el, model);
    const controller = new AbortController();
    const attach = () => {
      if (controller.signal.aborted) return;
      const panel = el.closest(".dy");
      if (!panel) return setTimeout(attach, 30);
      if (model.get("job") === "pointer") return reportPointer(el.closest(".dy-map, .dy-graph"), model, controller.signal);
      keepKeys(panel, controller.signal);
      keepFocus(panel, controller.signal);
      focusMarkedFields(panel, controller.signal);
      scrollToResponses(panel, controller.signal);
      scrollToLateResults(panel, controller.signal);
      makeNumberInputs(panel, controller.signal);
      showExercises(panel, controller.signal);
      showWhenStarted(panel);
      fitTable(panel, controller.signal);
      closeOverlays(panel, controller.signal);
      followReplay(panel, controller.signal);
      signalTurn(panel, controller.signal);
      exposeStates(panel, controller.signal);
      announceNews(panel, controller.signal);
      keepTipsClear(panel, controller.signal);
      showTipsOnLongPress(panel, controller.signal);
      watchKernel(panel, model.widget_manager, controller.signal);
    };
    queueMicrotask(attach); // by then the host may have put `el` into the panel, and nothing is painted yet
    return () => controller.abort();
  },
};
