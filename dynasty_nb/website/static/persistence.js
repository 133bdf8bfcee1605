// Asks the browser not to erase the visitor's files. While it has agreed, the root element has `data-persistent`, and
// the Files tab hides its warning. `navigator.storage` exists only under HTTPS.
let hasAsked = false;

const show = (isPersistent) => document.documentElement.toggleAttribute("data-persistent", isPersistent);

// Call it when there is something to keep, and not before, as Firefox asks the visitor.
export function askToPersist() {
  if (!hasAsked) navigator.storage?.persist().then(show, () => {});
  hasAsked = true;
}

navigator.storage?.persisted().then(show, () => {});
