// Runs a notebook's shipped panel cells whenever it gets a new kernel, those in sight first.
// The results are shown over the cells' stored outputs, and never enter the document, so there is nothing to save.
import { callKernel, currentKernel, watchKernel } from "./kernel.js";
import { WIDGET_VIEW, whenDrawn } from "./panel_renderer.js";
import { isInSight, keepingScrollPosition, nearestToSight } from "./scrolling.js";
import { whenCellsChange } from "./shipped_cells.js";

const WAITING = "dy-cell-waiting";
const LIVE = "dy-cell-live";
const DRAWING_LIMIT_MS = 10_000;
const KERNEL_LIMIT_MS = 15_000;

// A figure is drawn only if its stored picture has been cleared.
const needsRun = (cell, { tags }) => tags.includes("auto-run") || (tags.includes("hide-input") && !cell.model.outputs.length);

export function runAutomatically(lab, panel, findShipped) {
  const notebook = panel.content;
  const areas = new WeakMap(); // by cell: the outputs of its automatic run
  let run = newRun();
  let isKernelExpected = true; // until the first one comes, or fails to

  // What is known about one kernel. `done` also has the cells that the user has run in it.
  function newRun() {
    return { done: new WeakSet(), hasFailed: false, isBusy: false };
  }

  const pendingCells = () => {
    const shipped = run.hasFailed ? [] : [...findShipped(notebook)];
    return new Map(shipped.filter(([cell, entry]) => needsRun(cell, entry) && !run.done.has(cell)));
  };

  // A cell that will get a panel takes that panel's height at once, so that nothing moves when it arrives.
  function markWaitingCells() {
    if (panel.isDisposed) return;
    const kernel = currentKernel(panel);
    isKernelExpected &&= !kernel;
    const pending = isKernelExpected || (kernel && kernel.status !== "dead") ? pendingCells() : new Map();
    for (const cell of notebook.widgets) {
      const height = areas.has(cell) ? undefined : pending.get(cell)?.height;
      cell.toggleClass(WAITING, Boolean(height));
      if (height) cell.node.style.setProperty("--dy-height", `${height}px`);
    }
  }

  function removeArea(cell) {
    areas.get(cell)?.dispose();
    areas.delete(cell);
    cell.removeClass(LIVE);
  }

  async function show(cell, outputs, isStillWanted) {
    const model = new lab.outputArea.OutputAreaModel({ trusted: true, values: outputs });
    const area = new lab.outputArea.OutputArea({ model, rendermime: notebook.rendermime });
    area.addClass("dy-automatic-output");
    area.hide();
    cell.layout.addWidget(area);
    if (outputs.some((output) => output.data?.[WIDGET_VIEW])) {
      await Promise.race([whenDrawn(area.node), new Promise((resolve) => setTimeout(resolve, DRAWING_LIMIT_MS))]);
    }
    if (cell.isDisposed || !isStillWanted()) return area.dispose();
    keepingScrollPosition(notebook, () => {
      if (!isInSight(notebook, cell)) cell.node.style.removeProperty("--dy-height");
      removeArea(cell);
      areas.set(cell, area);
      cell.removeClass(WAITING);
      cell.addClass(LIVE);
      area.show();
    });
  }

  // The import cell, and then the panel nearest to sight. JupyterLab builds cells far from sight only when it is idle.
  function nextCell() {
    const pending = [...pendingCells()];
    if (pending[0]?.[1].tags.includes("imports")) return pending[0];
    const built = new Map(pending.filter(([cell]) => !cell.isPlaceholder()));
    const cell = built.size ? nearestToSight(notebook, [...built.keys()]) : null;
    return cell && [cell, built.get(cell)];
  }

  async function runPendingCells(kernel) {
    const current = run;
    if (current.isBusy || !nextCell()) return;
    current.isBusy = true;
    try {
      for (let next; current === run && panel.isVisible && (next = nextCell()); ) {
        const [cell, entry] = next;
        const isImport = entry.tags.includes("imports");
        const call = `${isImport ? "run_imports" : "show_cell"}(${JSON.stringify(entry.source)})`;
        const { status, outputs } = await callKernel(kernel, call, { cellId: cell.model.id });
        if (status === "aborted") continue; // by an error in a cell that the user has run
        current.hasFailed = status !== "ok" || (!isImport && !outputs.length); // as in a Python that does not have Dynasty
        const isStillWanted = () => current === run && !current.done.has(cell);
        if (!isImport && !current.hasFailed && !cell.isDisposed) await show(cell, outputs, isStillWanted);
        current.done.add(cell);
      }
    } catch (failure) {
      current.hasFailed = true;
      if (current === run && !panel.isDisposed) console.warn("Dynasty's panels could not be started", failure);
    }
    current.isBusy = false;
    if (!panel.isDisposed) keepingScrollPosition(notebook, markWaitingCells);
  }

  const onKernelEnded = () => {
    run = newRun();
    markWaitingCells();
  };
  const onUserRun = (_, { notebook: source, cell }) => {
    // Automatic runs have their own globals, so they need the imports even if the user has run that cell.
    if (source !== notebook || findShipped(notebook).get(cell)?.tags.includes("imports")) return;
    run.done.add(cell);
    removeArea(cell);
    cell.removeClass(WAITING);
  };
  const { executionScheduled } = lab.notebook.NotebookActions;
  executionScheduled.connect(onUserRun);

  setTimeout(() => {
    isKernelExpected = false;
    markWaitingCells();
  }, KERNEL_LIMIT_MS);
  const check = watchKernel(panel, onKernelEnded, runPendingCells);
  // A notebook in a hidden tab waits until it is shown.
  lab.messaging.MessageLoop.installMessageHook(panel, (_, message) => {
    if (["after-show", "after-attach"].includes(message.type)) setTimeout(check);
    return true;
  });
  const onCellsChanged = () => {
    if (panel.isDisposed) return;
    markWaitingCells();
    pendingCells().forEach((_, cell) => cell.ready.then(check));
  };
  onCellsChanged();
  whenCellsChange(notebook, onCellsChanged);
  panel.disposed.connect(() => executionScheduled.disconnect(onUserRun));
}
