// Hides the code of a notebook's shipped cells behind one switch. A cell that the user has changed is always shown.
import { keepingScrollPosition } from "./scrolling.js";
import { whenCellsChange } from "./shipped_cells.js";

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
  whenCellsChange(notebook, markCells);

  toggle.valueChanged.connect(() => {
    keepingScrollPosition(notebook, applySwitch);
    localStorage.setItem(STORAGE_KEY, toggle.value);
  });

  // While the code is hidden, a double click on our text selects a word, and a stray key edits nothing.
  // Our cells cannot be deleted, which tells them from the user's.
  const readOnlyCell = ({ target }) => {
    const cell = toggle.value ? null : notebook.widgets.find((each) => each.node.contains(target));
    return cell?.model.getMetadata("deletable") === false ? cell : null;
  };
  const ignoreDoubleClick = (event) => readOnlyCell(event)?.model.type === "markdown" && event.stopPropagation();
  const ignoreEditingKey = (event) => {
    const isPlain = !(event.ctrlKey || event.metaKey || event.altKey);
    const edits = isPlain && (event.key.length === 1 || (event.key === "Enter" && !event.shiftKey));
    if (edits && readOnlyCell(event)?.node === event.target) event.stopPropagation();
  };
  panel.node.addEventListener("dblclick", ignoreDoubleClick, { capture: true });
  addEventListener("keydown", ignoreEditingKey, { capture: true }); // before JupyterLab's shortcuts, on the document
  panel.disposed.connect(() => removeEventListener("keydown", ignoreEditingKey, { capture: true }));
}
