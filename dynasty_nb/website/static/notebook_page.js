// Additions to JupyterLite's notebook page: links that save before leaving, notices (Python is loading, a cell cannot
// be interrupted), and the removal of dead widgets after a reload.
import { askToPersist } from "./persistence.js";

const WIDGET_VIEW = "application/vnd.jupyter.widget-view+json";
const PAGE_PATH = location.pathname;
const POLL_MS = 50;
const element = (name) => document.getElementById(`dynasty-${name}`);

async function waitFor(condition) {
  while (!condition()) await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  return condition();
}

// A saved widget has no kernel after a reload. Removing it reveals the output's still picture and Start button.
function dropWidgets(notebook) {
  for (const cell of notebook.model.cells) {
    const outputs = cell.outputs?.toJSON() ?? [];
    if (!outputs.some((output) => output.data?.[WIDGET_VIEW])) continue;
    for (const output of outputs) delete output.data?.[WIDGET_VIEW];
    cell.outputs.fromJSON(outputs);
  }
}

// Saves run one at a time: JupyterLite mistakes overlapping saves for a conflict with another tab.
function serializeSaves(context) {
  const save = context.save.bind(context);
  let latest = Promise.resolve();
  context.save = () => (latest = latest.then(save, save));
}

function explainInterrupts(session) {
  const isBusy = () => session.session?.kernel?.status === "busy";
  jupyterapp.commands.commandExecuted.connect((_, { id }) => {
    if (id.includes("interrupt")) element("unstoppable").hidden = !isBusy();
  });
  session.statusChanged.connect(() => (element("unstoppable").hidden ||= !isBusy()));
}

new BroadcastChannel("dynasty-notebook").onmessage = ({ data: { progress, storageWorks, hasFailed } }) => {
  const bar = element("loading").querySelector("progress");
  if (progress < 1) bar.value = progress;
  else bar.removeAttribute("value");
  if (storageWorks !== undefined) element("unkept").hidden = storageWorks;
  if (hasFailed && !element("loading").hidden) {
    element("failed").hidden = false;
    element("loading").hidden = true;
  }
};

const notebook = await waitFor(() => window.jupyterapp?.shell.currentWidget);
serializeSaves(notebook.context);
await notebook.context.ready;
dropWidgets(notebook);
notebook.context.saveState.connect(askToPersist);
explainInterrupts(notebook.sessionContext);

// After a rename, Jupyter Notebook puts the new name into the URL's path, which a static host cannot serve.
notebook.context.pathChanged.connect((_, path) => setTimeout(() => {
  history.replaceState(null, "", `${PAGE_PATH}?${new URLSearchParams({ path })}`);
}));
for (const link of [element("back"), element("all")]) {
  link.onclick = async (event) => {
    if (!notebook.model.dirty) return;
    event.preventDefault();
    await notebook.context.save();
    location.href = link.href;
  };
}

await waitFor(() => notebook.sessionContext.session?.kernel?.status === "idle");
element("loading").hidden = true;
