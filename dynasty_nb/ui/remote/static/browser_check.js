// Shows the element #dynasty-too-old if this browser cannot run the page. If that element has `data-runs-python`, the
// page also needs what Pyodide does. This is a classic script in ES5, so that any browser can parse it.
(function () {
  function hasModuleWorkers() {
    var isRead = false;
    try {
      // Only a browser that has them reads the option. The getter throws, so that no worker starts.
      new Worker("", { get type() { isRead = true; throw new Error(); } });
    } catch (expected) {}
    return isRead;
  }

  // Container queries are the newest feature that the panels need, and every browser with them has all the others.
  var showsPanels = window.CSS && CSS.supports && CSS.supports("container-type", "inline-size");
  var notice = document.getElementById("dynasty-too-old");
  var lacksPython = notice.hasAttribute("data-runs-python") && !(window.WebAssembly && window.DecompressionStream && hasModuleWorkers());
  if (!showsPanels || lacksPython) notice.removeAttribute("hidden");
})();
