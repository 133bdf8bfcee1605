// Connects the extension's parts to each notebook that is opened.
import { runAutomatically } from "./automatic_run.js";
import { addCodeSwitch } from "./code_switch.js";
import { prepareKernels } from "./kernel.js";
import { addPanelRenderer } from "./panel_renderer.js";
import { shippedCellFinder } from "./shipped_cells.js";

// JupyterLab resolves no link inside a widget, such as the contents.
function followLinksToCells(notebook) {
  notebook.node.addEventListener("click", (event) => {
    const link = event.target.closest('a[href^="#cell-id="]');
    if (!link) return;
    event.preventDefault();
    const id = link.hash.slice("#cell-id=".length);
    const index = notebook.widgets.findIndex((cell) => cell.model.id === id);
    if (index >= 0) notebook.scrollToItem(index, "start");
  });
}

export function makePlugin(lab, shipped) {
  return {
    id: "dynasty-nb:plugin",
    description: "Starts Dynasty's panels when their notebook opens.",
    autoStart: true,
    requires: [lab.notebook.INotebookTracker],
    activate(_, tracker) {
      const findShipped = shippedCellFinder(shipped.cells);
      const extend = (panel) => {
        addPanelRenderer(lab, panel);
        followLinksToCells(panel.content);
        panel.context.ready.then(() => {
          addCodeSwitch(lab, panel, findShipped, shipped.messages);
          prepareKernels(panel);
          runAutomatically(lab, panel, findShipped);
        });
      };
      tracker.forEach(extend);
      tracker.widgetAdded.connect((_, panel) => extend(panel));
    },
  };
}
