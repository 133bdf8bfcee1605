// What JupyterLab loads. It has the interface of a module federation container, which a bundler would generate.
// The other files are plain ES modules, and are given JupyterLab's packages as `lab`.
(() => {
  const PACKAGES = {
    notebook: "@jupyterlab/notebook",
    outputArea: "@jupyterlab/outputarea",
    components: "@jupyterlab/ui-components",
    messaging: "@lumino/messaging",
    widgets: "@lumino/widgets",
  };
  const entry = document.currentScript.src;
  const url = (name) => new URL(name, entry).href;
  let sharedPackages;

  async function loadPackage([key, name]) {
    const versions = Object.values(sharedPackages[name]);
    const factory = await (versions.find((version) => version.loaded) ?? versions[0]).get();
    return [key, factory()];
  }

  function loadStylesheet() {
    const link = Object.assign(document.createElement("link"), { rel: "stylesheet", href: url("style.css") });
    document.head.append(link);
    return new Promise((resolve) => (link.onload = link.onerror = resolve));
  }

  (window._JUPYTERLAB ??= {})["dynasty-nb"] = {
    init(scope) {
      sharedPackages = scope;
    },
    async get() {
      const [{ makePlugin }, shipped, packages] = await Promise.all([
        import(url("plugin.js")),
        fetch(url("shipped.json")).then((response) => response.json()),
        Promise.all(Object.entries(PACKAGES).map(loadPackage)),
        loadStylesheet(),
      ]);
      const plugin = makePlugin(Object.fromEntries(packages), shipped);
      return () => ({ __esModule: true, default: plugin });
    },
  };
})();
