// Connects the extension's parts to each notebook that is opened.
import { runAutomatically } from "./automatic_run.js";
import { addCodeSwitch } from "./code_switch.js";
import { prepareKernels } from "./kernel.js";
import { addPanelRenderer } from "./panel_renderer.js";
import { followLinksToCells } from "./scrolling.js";
import { shippedCellFinder } from "./shipped_cells.js";

// JupyterLab writes the kernel's version into a notebook, and would then save it or ask to, though the reader only read.
function ignoreKernelMetadata({ model, context }) {
  const snapshot = () => {
    const { cells, metadata: { language_info, kernelspec, ...metadata } } = model.toJSON();
    return JSON.stringify([cells, metadata, kernelspec?.name]);
  };
  let asOpened = model.dirty ? null : snapshot();
  context.saveState.connect(() => (asOpened = null));
  model.metadataChanged.connect(() => queueMicrotask(() => {
    if (asOpened && !model.isDisposed && asOpened === snapshot()) model.dirty = false;
  }));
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
          prepareKernels(panel);
          const [imports] = findShipped(panel.content).values();
          if (!imports) return;
          ignoreKernelMetadata(panel);
          addCodeSwitch(lab, panel, findShipped, shipped.messages[imports.lang]);
          runAutomatically(lab, panel, findShipped);
        });
      };
      tracker.forEach(extend);
      tracker.widgetAdded.connect((_, panel) => extend(panel));
    },
  };
}
