// Shows a panel's output as its widget while the kernel has that, and otherwise as its picture.
// JupyterLab alone would show "model not found" for a widget that was saved under an earlier kernel.

const PANEL = "application/vnd.dynasty.panel+json";
export const WIDGET_VIEW = "application/vnd.jupyter.widget-view+json";
const RANK = -20; // ahead of ipywidgets' renderer
const SETTLE_MS = 40;

// Resolves once a panel has appeared in this element, and has stopped getting new parts.
export function whenDrawn(element) {
  return new Promise((resolve) => {
    let timer;
    const finish = () => {
      observer.disconnect();
      resolve();
    };
    const check = () => {
      clearTimeout(timer);
      if (element.querySelector(".dy")) timer = setTimeout(finish, SETTLE_MS);
    };
    const observer = new MutationObserver(check);
    observer.observe(element, { childList: true, subtree: true });
    check();
  });
}

function savedWidgetIds(notebook) {
  const outputs = [...notebook.model.cells].flatMap((cell) => cell.outputs?.toJSON() ?? []);
  return new Set(outputs.map((output) => output.data?.[WIDGET_VIEW]?.model_id));
}

export function addPanelRenderer(lab, panel) {
  const { rendermime } = panel.content;
  let saved = null;
  panel.context.ready.then(() => (saved = savedWidgetIds(panel.content)));

  class PanelRenderer extends lab.widgets.Panel {
    async renderModel(model) {
      for (const part of [...this.widgets]) part.dispose();
      const render = (mimeType) => {
        const part = rendermime.createRenderer(mimeType);
        this.addWidget(part);
        return [part, part.renderModel(model)];
      };
      const id = model.data[WIDGET_VIEW]?.model_id;
      if (!id || !rendermime.getFactory(WIDGET_VIEW)) return render("text/html")[1];
      if (saved && !saved.has(id)) return render(WIDGET_VIEW)[1]; // just made, so it should not flash its picture
      const [picture, rendering] = render("text/html");
      // ipywidgets connects its renderer to the kernel only just after the session is ready.
      panel.sessionContext.ready.then(() => setTimeout(async () => {
        if (picture.isDisposed) return;
        const [widget] = render(WIDGET_VIEW);
        widget.hide();
        await whenDrawn(widget.node);
        picture.dispose();
        widget.show();
      }));
      return rendering;
    }
  }

  rendermime.addFactory({ safe: false, mimeTypes: [PANEL], createRenderer: () => new PanelRenderer() }, RANK);
}
