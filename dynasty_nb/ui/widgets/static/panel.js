// What a panel needs of the browser: its keys kept to itself, the focus kept within it, answers scrolled into view,
// a long press, a pointer on the editor's map, and word of a kernel that has gone. It knows no rule and no wording.

const LONG_PRESS_MS = 450;
const LOOK_MS = 500;
const LOOKS_UNTIL_LOST = 6;
const LEGAL_CARD = ".dy-playing .dy-card:not(.dy-refused)";
// Where the focus goes when its button has gone, the likeliest next step first.
const NEXT_STEPS = [
  ".dy-unlock", LEGAL_CARD, ".dy-option", ".dy-target-list select", ".dy-offer", ".dy-answer",
  ".dy-primary:not(.dy-back)",
];
// What is scrolled into view when a click or a key makes it appear.
const ANSWERS = `.dy-alert [role], .dy-verdict:has([role]), .dy-words:has(.dy-victor), .dy-scroll,
  .dy-form.dy-asked-for, .dy-table, .dy-in-view`;
const LEAST_DRAG_PX = 6;
const DRAWN_MS = 300;
const ANSWER_MS = 2000;
const ARROWS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

const isUsable = (element) => element.isConnected && !element.disabled && element.getClientRects().length > 0;
const usable = (within, selector) => [...within.querySelectorAll(selector)].filter(isUsable);

function afterChanges(frame, signal, action) {
  let isDue = false;
  const watcher = new MutationObserver(() => {
    if (isDue) return;
    isDue = true;
    requestAnimationFrame(() => {
      isDue = false;
      action();
    });
  });
  watcher.observe(frame, { subtree: true, childList: true, attributeFilter: ["class", "disabled"] });
  signal.addEventListener("abort", () => watcher.disconnect());
}

function keepKeys(frame, signal) {
  frame.dataset.lmSuppressShortcuts = "true";
  frame.tabIndex = -1;
  frame.addEventListener("keydown", (event) => {
    event.stopPropagation();
    if (!event.target.matches("button")) return;
    // A key that is held down would go on to press the next turn's button.
    if (event.repeat && event.key === "Enter") event.preventDefault();
    const group = event.target.closest(".dy-hand, .dy-options, .dy-tabs");
    if (group && event.key in ARROWS) {
      const buttons = usable(group, "button");
      buttons.at((buttons.indexOf(event.target) + ARROWS[event.key]) % buttons.length).focus();
      event.preventDefault();
    }
  }, { signal });
}

function keepFocus(frame, signal) {
  let held = null; // what has the focus, while that is in this panel
  let isWaiting = false; // for a next step to appear
  let wasLegal = false; // a card that stays in the hand has had its turn when it can no longer be played
  const mend = () => {
    if (!held || !isUsable(frame)) return;
    if (isUsable(held) && !isWaiting && (!wasLegal || held.matches(LEGAL_CARD))) return;
    const next = NEXT_STEPS.flatMap((selector) => usable(frame, selector))[0];
    // The button that shows a hand is a Tab away, or one Enter too many would press it.
    const stop = next ? next.closest(".dy-gate") : frame;
    if (stop) stop.tabIndex = -1;
    (stop ?? next).focus({ preventScroll: true });
    isWaiting = Boolean(stop);
  };
  document.addEventListener("focusin", (event) => {
    // A notebook takes the focus for its cell when a button vanishes.
    if (held && !isUsable(held) && event.target !== frame && event.target.contains(frame)) return mend();
    held = frame.contains(event.target) ? event.target : null;
    isWaiting = false;
    wasLegal = event.target.matches(LEGAL_CARD);
  }, { signal });
  document.addEventListener("pointerdown", (event) => {
    if (!frame.contains(event.target)) held = null;
  }, { signal, capture: true });
  afterChanges(frame, signal, mend);
}

function showAnswers(frame, signal) {
  let askedAt = -Infinity;
  let isChoosingFiles = false; // which takes as long as it takes
  let shown = [];
  for (const name of ["click", "keydown", "change"]) {
    frame.addEventListener(name, (event) => {
      askedAt = performance.now();
      isChoosingFiles = event.target.matches(".widget-upload");
      shown = usable(frame, ANSWERS);
    }, { signal, capture: true });
  }
  afterChanges(frame, signal, () => {
    if (performance.now() - askedAt > ANSWER_MS && !isChoosingFiles) return;
    const answer = usable(frame, ANSWERS).find((each) => !shown.includes(each));
    answer?.scrollIntoView({ block: "nearest" });
    isChoosingFiles &&= !answer;
  });
}

// A number's field is a text widget, so that the kernel sees what was typed. This gives it arrows and a phone's keypad.
function makeNumberInputs(frame, signal) {
  const convert = () => {
    for (const input of frame.querySelectorAll(".dy-numeric input[type=text]")) {
      input.step = input.closest(".dy-numeric").className.match(/dy-step-(\d+)/)[1];
      input.type = "number";
    }
  };
  convert();
  afterChanges(frame, signal, convert);
}

// A new exercise is read from its top. It is brought there once, so that the reader may then scroll as they like.
function showExercises(frame, signal) {
  const current = () => usable(frame, "[data-step]")[0];
  let step = current()?.dataset.step;
  let askedAt = -Infinity;
  frame.addEventListener("click", () => (askedAt = performance.now()), { signal, capture: true });
  afterChanges(frame, signal, () => {
    const [heading, earlier] = [current(), step];
    step = heading?.dataset.step;
    if (!heading || step === earlier || performance.now() - askedAt > ANSWER_MS) return;
    for (const part of [heading.closest(".dy-scene"), heading]) part.scrollIntoView({ block: "nearest" });
  });
}

// A cell's Start button may be at the very bottom of the screen.
function showWhenStarted(frame) {
  const show = () => frame.closest(".jp-Cell.jp-mod-active") && frame.scrollIntoView({ block: "nearest" });
  setTimeout(show, DRAWN_MS);
}

function showTipsOnLongPress(frame, signal) {
  let timer, pressed;
  const on = (name, handler) => frame.addEventListener(name, handler, { signal, capture: true });
  const release = () => {
    clearTimeout(timer);
    pressed?.removeAttribute("data-pressed");
    pressed = null;
  };
  on("pointerdown", (event) => {
    release();
    const piece = event.pointerType !== "mouse" && event.target.closest(".dy-tipped");
    if (piece) timer = setTimeout(() => (pressed = piece).setAttribute("data-pressed", ""), LONG_PRESS_MS);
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

function watchKernel(frame, manager, signal) {
  const kernel = manager.kernel;
  if (!kernel) return;
  let hasDied = false;
  let looksWithoutLink = 0;
  const noteStatus = () => (hasDied ||= ["dead", "restarting", "autorestarting"].includes(kernel.status));
  kernel.statusChanged.connect(noteStatus);
  const timer = setInterval(() => {
    looksWithoutLink = kernel.connectionStatus === "connected" ? 0 : looksWithoutLink + 1;
    frame.toggleAttribute("data-lost", hasDied || kernel.isDisposed || looksWithoutLink >= LOOKS_UNTIL_LOST);
  }, LOOK_MS);
  signal.addEventListener("abort", () => {
    clearInterval(timer);
    kernel.statusChanged.disconnect(noteStatus);
  });
}

// A click on a city is its button's. Any other click, and any drag, is told in shares of the map's width and height.
function tellOfPointer(map, model, signal) {
  let press = null;
  let hasDragged = false;
  const on = (target, name, handler) => target.addEventListener(name, handler, { signal, capture: true });
  const share = (event) => {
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
    press = { x: event.clientX, y: event.clientY, start: share(event), isOnCity: event.target.matches(".dy-city") };
  });
  on(document, "pointermove", (event) => {
    if (!press) return;
    hasDragged ||= Math.hypot(event.clientX - press.x, event.clientY - press.y) >= LEAST_DRAG_PX;
    map.toggleAttribute("data-dragging", hasDragged && (press.isOnCity || !usable(map, ".dy-city").length));
    const [x, y] = share(event);
    map.style.setProperty("--pointer-x", `${100 * x}%`);
    map.style.setProperty("--pointer-y", `${100 * y}%`);
  });
  on(document, "pointerup", (event) => {
    if (press && hasDragged) model.send({ path: [press.start, share(event)], is_on_city: press.isOnCity });
    release();
  });
  on(document, "pointercancel", release);
  // Not on `pointerup`: a name that was being typed must reach the kernel first, and a finger ends it only now.
  on(map, "click", (event) => {
    if (hasDragged && event.detail) event.stopPropagation();
    else if (!event.target.closest(".dy-city, .dy-city-list") && event.detail === 1) {
      model.send({ path: [share(event)], is_on_city: false });
    }
  });
}

export default {
  render({ model, el }) {
    const life = new AbortController();
    const attach = () => {
      if (life.signal.aborted) return;
      const frame = el.closest(".dy");
      if (!frame) return setTimeout(attach, 30);
      if (model.get("job") === "pointer") return tellOfPointer(el.closest(".dy-map"), model, life.signal);
      keepKeys(frame, life.signal);
      keepFocus(frame, life.signal);
      showAnswers(frame, life.signal);
      makeNumberInputs(frame, life.signal);
      showExercises(frame, life.signal);
      showWhenStarted(frame);
      showTipsOnLongPress(frame, life.signal);
      watchKernel(frame, model.widget_manager, life.signal);
    };
    attach();
    return () => life.abort();
  },
};
