// Draws the app's widgets with ipywidgets' own manager, and carries their messages to and from the worker.
import { scriptAddress } from "./parcels.js";

const required = (name) => new Promise((resolve, reject) => window.requirejs([name], resolve, reject));
const decoded = (text) => new DataView(Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0)).buffer);

// One widget's channel, as ipywidgets expects it. A model listens only once it is built, so earlier messages wait.
class Comm {
  target_name = "jupyter.widget";
  #listeners = null;
  #waiting = [];

  constructor(id, send) {
    this.comm_id = id;
    this.send = (data, callbacks, _metadata, buffers) => send(id, data, callbacks, buffers);
  }

  on_close(listener) {
    this.#listen("comm_close", listener);
  }

  on_msg(listener) {
    this.#listen("comm_msg", listener);
  }

  close() {}

  deliver(kind, message) {
    if (this.#listeners?.[kind] && !this.#waiting.length) this.#listeners[kind](message);
    else this.#waiting.push([kind, message]);
  }

  #listen(kind, listener) {
    this.#listeners = { ...this.#listeners, [kind]: listener };
    // After the model's constructor has finished.
    queueMicrotask(() => this.#waiting.splice(0).forEach((each) => this.deliver(...each)));
  }
}

// `post` sends a message to Python. The result takes Python's messages about widgets, and shows a model in an element.
export async function loadWidgets(count, post) {
  const script = Object.assign(document.createElement("script"), { src: await scriptAddress("widgets", count) });
  await new Promise((resolve, reject) => document.head.append(Object.assign(script, { onload: resolve, onerror: reject })));
  const { HTMLManager } = await required("@jupyter-widgets/html-manager");
  const manager = new HTMLManager({ loader: required });
  const comms = new Map();
  const unanswered = new Map(); // a model sends its next change only when its last has been handled
  let sent = 0;

  function send(comm, data, callbacks, buffers) {
    const id = String(++sent);
    unanswered.set(id, callbacks);
    post({ kind: "comm_msg", id, comm, data }, buffers);
    return id;
  }

  function take({ kind, cause, comm, data, metadata, buffers = [] }) {
    const message = { content: { comm_id: comm, data }, metadata, buffers: buffers.map(decoded), parent_header: { msg_id: cause } };
    if (kind === "handled") {
      unanswered.get(cause)?.iopub?.status?.({ content: { execution_state: "idle" } });
      unanswered.delete(cause);
    } else if (kind === "comm_open") {
      comms.set(comm, new Comm(comm, send));
      manager.handle_comm_open(comms.get(comm), message);
    } else {
      comms.get(comm)?.deliver(kind, message);
      if (kind === "comm_close") comms.delete(comm);
    }
  }

  const show = async (model, element) => manager.display_view(manager.create_view(await manager.get_model(model)), element);
  return { take, show };
}
