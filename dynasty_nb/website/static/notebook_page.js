// What Dynasty adds to JupyterLite's page: a way back that saves first, word of Python's loading and of a cell that
// cannot be interrupted, and no dead widgets after a reload.
const WIDGET_VIEW = "application/vnd.jupyter.widget-view+json";
const PAGE = location.pathname;
const LOOK_MS = 50;
const element = (name) => document.getElementById(`dynasty-${name}`);

async function whenThere(look) {
  while (!look()) await new Promise((resolve) => setTimeout(resolve, LOOK_MS));
  return look();
}

// A saved panel's kernel is gone. Its picture, with a Start button, takes its place.
function dropWidgets(notebook) {
  for (const cell of notebook.model.cells) {
    const outputs = cell.outputs?.toJSON() ?? [];
    if (!outputs.some((output) => output.data?.[WIDGET_VIEW])) continue;
    for (const output of outputs) delete output.data?.[WIDGET_VIEW];
    cell.outputs.fromJSON(outputs);
  }
}

// A save that begins during another takes that one's writing for a second tab's, and asks which version to keep.
function saveInTurn(context) {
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

new ResizeObserver(() => {
  document.body.style.setProperty("--dynasty-bar", `${element("bar").offsetHeight}px`);
  dispatchEvent(new Event("resize"));
}).observe(element("bar"));

new BroadcastChannel("dynasty-notebook").onmessage = ({ data: { share, isKept, hasFailed } }) => {
  const bar = element("loading").querySelector("progress");
  if (share < 1) bar.value = share;
  else bar.removeAttribute("value");
  if (isKept !== undefined) element("unkept").hidden = isKept;
  if (hasFailed && !element("loading").hidden) [element("failed").hidden, element("loading").hidden] = [false, true];
};

const notebook = await whenThere(() => window.jupyterapp?.shell.currentWidget);
saveInTurn(notebook.context);
await notebook.context.ready;
dropWidgets(notebook);
explainInterrupts(notebook.sessionContext);

// Jupyter Notebook would put the new name into the path, where a static host has no page.
notebook.context.pathChanged.connect((_, path) => setTimeout(() => {
  history.replaceState(null, "", `${PAGE}?${new URLSearchParams({ path })}`);
}));
for (const link of [element("back"), element("all")]) {
  link.onclick = async (event) => {
    if (!notebook.model.dirty) return;
    event.preventDefault();
    await notebook.context.save();
    location.href = link.href;
  };
}

await whenThere(() => notebook.sessionContext.session?.kernel?.status === "idle");
element("loading").hidden = true;
