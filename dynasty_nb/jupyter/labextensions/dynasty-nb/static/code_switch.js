// Hides the code of a notebook's shipped cells behind one switch. A cell that the user has changed is always shown.
import { keepingScrollPosition } from "./scrolling.js";

const STORAGE_KEY = "dynasty-nb:show-code";

export function addCodeSwitch(lab, panel, findShipped, words) {
  const notebook = panel.content;
  const toggle = new lab.components.Switch();
  toggle.addClass("dy-code-switch");
  toggle.label = words.show_code;
  toggle.value = localStorage.getItem(STORAGE_KEY) === "true";
  panel.toolbar.insertItem(0, "dynasty-code", toggle);
  notebook.addClass("dy-notebook");
  notebook.node.style.setProperty("--dy-starting", JSON.stringify(words.starting));

  const markCells = () => {
    const shipped = findShipped(notebook);
    for (const cell of notebook.widgets) {
      for (const tag of ["hide-input", "hide-cell"]) cell.toggleClass(`dy-${tag}`, Boolean(shipped.get(cell)?.tags.includes(tag)));
    }
  };
  const applySwitch = () => panel.toggleClass("dy-code-hidden", !toggle.value);
  markCells();
  applySwitch();
  notebook.modelContentChanged.connect(markCells);

  toggle.valueChanged.connect(() => {
    keepingScrollPosition(notebook, applySwitch);
    localStorage.setItem(STORAGE_KEY, toggle.value);
  });

  // A double click selects a word, as on any page. Our prose cannot be deleted, which tells it from the user's notes.
  panel.node.addEventListener("dblclick", (event) => {
    const cell = notebook.widgets.find((each) => each.node.contains(event.target));
    const isOurProse = cell?.model.type === "markdown" && cell.model.getMetadata("deletable") === false;
    if (isOurProse && !toggle.value) event.stopPropagation();
  }, { capture: true });
}
