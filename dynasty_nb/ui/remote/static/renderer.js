// Draws the nodes that ui/remote sends, and sends back what the user does. It knows no rule and no wording.
// The elements and their classes are those of ipywidgets, so the panels' stylesheets and script work here too.
import panelScript from "./panel.js";

const BASE64_GROWTH = 4 / 3;

// Half of an emoji is not valid Unicode, and the app would refuse the request.
const toValidUnicode = (_, value) => (typeof value === "string" ? value.replace(/\p{Surrogate}/gu, "\ufffd") : value);

function create(tag, className = "", ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

function setAttribute(element, name, value) {
  if (value === undefined || value === "") element.removeAttribute(name);
  else element.setAttribute(name, value);
}

function readBase64(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(",")[1] ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}

// Moves only the children that are out of place, as an element that is moved loses its focus and restarts its animation.
function setChildren(parent, children) {
  const wanted = new Set(children);
  for (const child of [...parent.children]) if (!wanted.has(child)) child.remove();
  children.forEach((child, at) => {
    if (parent.children[at] !== child) parent.insertBefore(child, parent.children[at] ?? null);
  });
}

function listView(enter, classes) {
  const control = create("select");
  control.onchange = () => control.selectedIndex >= 0 && enter(control.selectedIndex);
  return {
    element: create("div", "", control), control, classes,
    draw(node, old) {
      if (JSON.stringify(node.options_labels) !== JSON.stringify(old.options_labels)) {
        control.replaceChildren(...node.options_labels.map((label) => new Option(label, label)));
      }
      setAttribute(control, "size", node.rows);
    },
    showValue: (node) => (control.selectedIndex = node.index ?? -1),
  };
}

function textView(enter, classes, control) {
  const view = {
    element: create("div", "", control), control, classes,
    isTyping: false, // the field has text that is sent only when the user leaves it
    commit() {
      view.isTyping = false;
      enter(control.value);
    },
    draw(node) {
      setAttribute(control, "placeholder", node.placeholder);
      setAttribute(control, "rows", node.rows);
    },
    showValue(node) {
      if (!view.isTyping && control.value !== node.value) control.value = node.value;
    },
  };
  control.oninput = () => (view.node.continuous_update ? view.commit() : (view.isTyping = true));
  control.onchange = control.onblur = () => view.isTyping && view.commit();
  return view;
}

// Each kind makes a view: its `element`, the `control` that takes the focus, `draw`, and for an input `showValue`.
// One with `commit` sends its value again after a reconnection, if the app had not taken it.
const KINDS = {
  hidden: () => ({ element: create("div"), classes: "" }),
  box: () => ({ element: create("div"), classes: "widget-container widget-box" }),
  html() {
    const content = create("div", "widget-html-content");
    return {
      element: create("div", "", content), classes: "widget-inline-hbox widget-html",
      draw(node, old) {
        if (node.value !== old.value) content.innerHTML = node.value; // escaped by render/html.py
      },
    };
  },
  button(enter) {
    const element = create("button");
    element.onclick = () => enter(null);
    return { element, control: element, classes: "jupyter-button widget-button", draw: (node) => setText(element, node.description) };
  },
  dropdown: (enter) => listView(enter, "widget-inline-hbox widget-dropdown"),
  select: (enter) => listView(enter, "widget-inline-hbox widget-select"),
  text: (enter) => textView(enter, "widget-inline-hbox widget-text", Object.assign(create("input"), { type: "text" })),
  textarea: (enter) => textView(enter, "widget-inline-hbox widget-textarea", create("textarea")),
  checkbox(enter) {
    const control = Object.assign(create("input"), { type: "checkbox", onchange: () => enter(control.checked) });
    const text = create("span");
    return {
      element: create("div", "", create("label", "widget-label-basic", control, text)), control,
      classes: "widget-inline-hbox widget-checkbox",
      draw: (node) => setText(text, node.description),
      showValue: (node) => (control.checked = node.value),
    };
  },
  slider(enter) {
    const control = Object.assign(create("input"), { type: "range", onchange: () => enter(control.valueAsNumber) });
    return {
      element: create("div", "", control), control, classes: "widget-inline-hbox widget-slider",
      draw: (node) => Object.assign(control, { min: node.min, max: node.max }),
      showValue: (node) => (control.value = node.value),
    };
  },
  progress() {
    const control = create("progress");
    return {
      element: create("div", "", control), control, classes: "widget-inline-hbox widget-hprogress",
      draw: (node) => Object.assign(control, { max: node.max, value: node.value }),
    };
  },
  upload(enter, renderer) {
    const element = create("button");
    const picker = Object.assign(create("input"), { type: "file" });
    element.onclick = () => Object.assign(picker, { value: "" }).click();
    const commit = async () => {
      const files = [...picker.files];
      if (!files.length || !renderer.fits(files.reduce((sum, file) => sum + file.size * BASE64_GROWTH, 0))) return;
      enter(await Promise.all(files.map(async (file) => ({ name: file.name, content: await readBase64(file) }))));
    };
    picker.onchange = commit; // a phone may drop the connection while its file chooser is open
    return {
      element, control: element, commit, classes: "jupyter-button widget-upload",
      draw(node) {
        setText(element, node.description);
        picker.multiple = node.multiple;
      },
    };
  },
  script(enter) {
    const view = {
      element: create("div"), classes: "",
      draw(node) {
        const model = { get: (name) => node[name], send: enter, widget_manager: {} };
        view.close ??= panelScript.render({ model, el: view.element });
      },
    };
    return view;
  },
};

export class Renderer {
  #container;
  #send;
  #views = new Map(); // by id
  #requests = 0; // the number of the last request
  #handled = 0;
  #seen = 0; // the serial of the last update
  #limit = Infinity;
  #isNewConnection = true;
  #unanswered = new Set(); // the inputs whose value the app has not taken yet

  // `send` takes a request as JSON.
  constructor(container, send) {
    this.#container = container;
    this.#send = send;
    addEventListener("pagehide", () => this.#views.forEach((view) => view.isTyping && view.commit()));
  }

  // Whether the app has handled every request, so that the last update is the answer to them all.
  get isUpToDate() {
    return this.#handled >= this.#requests;
  }

  // Sends one of the requests in page.py and app_page.py.
  request(fields) {
    const text = JSON.stringify({ ...fields, number: this.#requests + 1, seen: this.#seen }, toValidUnicode);
    if (!this.fits(new Blob([text]).size)) return;
    this.#requests += 1;
    this.#send(text);
  }

  // If a request of this size would be refused, asks the app to say so.
  fits(bytes) {
    if (bytes > this.#limit) this.request({ kind: "too_big" });
    return bytes <= this.#limit;
  }

  // Call it before the first update of a new connection. The elements stay, with their focus and what was typed.
  reconnect() {
    this.#isNewConnection = true;
  }

  // Call it before the first update of another panel, whose ids mean other widgets.
  clear() {
    for (const id of [...this.#views.keys()]) this.#remove(id);
  }

  // Draws an update from the app.
  apply(update) {
    const isFirst = this.#isNewConnection;
    this.#isNewConnection = false;
    this.#seen = update.serial;
    this.#limit = update.limit;
    this.#handled = update.handled;
    if (isFirst) this.#requests = update.handled;
    for (const id of isFirst ? [...this.#views.keys()].filter((each) => !(each in update.nodes)) : update.gone) this.#remove(id);
    const changed = Object.entries(update.nodes).map(([id, node]) => this.#draw(Number(id), node));
    for (const { element, node } of changed) {
      if (node.children) setChildren(element, node.children.map((id) => this.#views.get(id).element));
    }
    setChildren(this.#container, [this.#views.get(update.root).element]);
    for (const view of new Set([...changed, ...this.#unanswered])) {
      if (isFirst && this.#unanswered.has(view) && view.commit) view.commit(); // entered while the connection was down
      else if (isFirst || view.request <= update.handled) this.#showValue(view);
    }
  }

  #showValue(view) {
    this.#unanswered.delete(view);
    view.request = 0;
    view.showValue?.(view.node);
  }

  #remove(id) {
    const view = this.#views.get(id);
    this.#views.delete(id);
    this.#unanswered.delete(view);
    view.isTyping = false; // a field that is removed also loses the focus
    view.close?.();
  }

  #create(id, kind) {
    const enter = (value) => {
      this.request({ kind: "input", id, value });
      view.request = this.#requests;
      this.#unanswered.add(view);
    };
    const view = Object.assign(KINDS[kind](enter, this), { node: {}, request: 0 });
    const earlier = this.#views.get(id);
    if (earlier) this.#remove(id);
    earlier?.element.replaceWith(view.element);
    this.#views.set(id, view);
    return view;
  }

  #draw(id, node) {
    const view = this.#views.get(id)?.node.kind === node.kind ? this.#views.get(id) : this.#create(id, node.kind);
    const { element, control, node: old } = view;
    view.node = node;
    const className = ["jupyter-widgets", view.classes, ...node.dom_classes].join(" ");
    if (element.className !== className) element.className = className;
    for (const name in old.style) element.style.removeProperty(name);
    for (const name in node.style) element.style.setProperty(name, node.style[name]);
    setAttribute(control ?? element, "title", node.tooltip);
    if (control && control !== element && !node.description) setAttribute(control, "aria-label", node.tooltip);
    if (control) setAttribute(control, "tabindex", node.tabbable === false ? -1 : undefined);
    control?.toggleAttribute("disabled", Boolean(node.disabled));
    view.draw?.(node, old);
    return view;
  }
}
