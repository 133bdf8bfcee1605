// Decides which cells of a notebook are ours. Nothing else is ever run or hidden by this extension.
// `shipped.json` has the exact source of each such cell, and is written by tools/refresh.py.

// Returns a function that maps a notebook's shipped cells to their entries in `shipped.json`, the import cell first.
export function shippedCellFinder(entries) {
  const bySource = new Map(entries.map((entry) => [entry.source, entry]));
  return (notebook) => {
    const found = new Map();
    const seen = new Set();
    for (const cell of notebook.widgets) {
      const entry = bySource.get(cell.model.sharedModel.getSource());
      if (!entry || entry.type !== cell.model.type || seen.has(entry)) continue;
      // The tags tell our cell from the same line typed by a user, which must not vanish or start as they type it.
      const tags = cell.model.getMetadata("tags");
      const isTagged = Array.isArray(tags) && entry.tags.every((tag) => tags.includes(tag));
      if (isTagged && entry.tags.includes("imports") === (found.size === 0)) {
        found.set(cell, entry);
        seen.add(entry);
      }
    }
    return found;
  };
}

// Calls `action` after a cell is edited, added, moved or removed. A moved or reloaded cell has a new widget.
export function whenCellsChange(notebook, action) {
  notebook.modelContentChanged.connect(action);
  notebook.model.cells.changed.connect(() => queueMicrotask(() => notebook.isDisposed || action()));
}
