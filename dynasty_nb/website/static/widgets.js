// Draws the app's widgets with ipywidgets' own manager, and carries their messages to and from the worker.
import { scriptUrl } from "./bundles.js";

const requireModule = (name) => new Promise((resolve, reject) => window.requirejs([name], resolve, reject));
const decodeBase64 = (text) => new DataView(Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0)).buffer);

// One widget's channel, as ipywidgets expects it. Messages are queued until the model is built and listens.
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

// `post` sends a message to Python. Returns `receive`, for Python's widget messages, and `show`, to display a model.
export async function loadWidgets(onProgress, post) {
  const script = Object.assign(document.createElement("script"), { src: await scriptUrl("widgets", onProgress) });
  await new Promise((resolve, reject) => document.head.append(Object.assign(script, { onload: resolve, onerror: reject })));
  const { HTMLManager } = await requireModule("@jupyter-widgets/html-manager");
  const manager = new HTMLManager({ loader: requireModule });
  const comms = new Map();
  const unanswered = new Map(); // callbacks by message id: a model holds back changes until its last is handled
  let sent = 0;

  function send(comm, data, callbacks, buffers) {
    const id = String(++sent);
    unanswered.set(id, callbacks);
    post({ kind: "comm_msg", id, comm, data }, buffers);
    return id;
  }

  function receive({ kind, cause, comm, data, metadata, buffers = [] }) {
    const message = { content: { comm_id: comm, data }, metadata, buffers: buffers.map(decodeBase64), parent_header: { msg_id: cause } };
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
  return { receive, show };
}
