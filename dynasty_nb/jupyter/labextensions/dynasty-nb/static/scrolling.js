// What is in sight in a notebook, and how to keep it there.

export function isInSight(notebook, cell) {
  const window = notebook.outerNode.getBoundingClientRect();
  const { top, bottom, height } = cell.node.getBoundingClientRect();
  return height > 0 && bottom > window.top && top < window.bottom;
}

export function nearestToSight(notebook, cells) {
  const inSight = notebook.widgets.flatMap((cell, index) => (isInSight(notebook, cell) ? [index] : []));
  const distance = (cell) => Math.min(...inSight.map((index) => Math.abs(index - notebook.widgets.indexOf(cell))));
  return cells.reduce((best, cell) => (distance(cell) < distance(best) ? cell : best));
}

// Makes a change, and scrolls so that the first cell in sight stays where it was. Safari does not do this by itself.
export function keepingScrollPosition(notebook, change) {
  const tops = notebook.widgets.filter((cell) => isInSight(notebook, cell)).map(({ node }) => [node, node.getBoundingClientRect().top]);
  change();
  const [anchor, before] = tops.find(([node]) => node.getClientRects().length) ?? [];
  const shift = anchor ? anchor.getBoundingClientRect().top - before : 0;
  if (shift) notebook.outerNode.scrollTop += shift;
}

// JupyterLab resolves no link inside a widget, such as the contents.
export function followLinksToCells(notebook) {
  notebook.node.addEventListener("click", async (event) => {
    const link = event.target.closest('a[href^="#cell-id="]');
    if (!link) return;
    event.preventDefault();
    const id = link.hash.slice("#cell-id=".length);
    const index = notebook.widgets.findIndex((cell) => cell.model.id === id);
    if (index < 0) return;
    const cell = notebook.widgets[index];
    if (!cell.node.getClientRects().length) await notebook.scrollToItem(index, "start"); // builds it, and comes only near
    await cell.ready;
    cell.node.scrollIntoView({ block: "start" });
  });
}
