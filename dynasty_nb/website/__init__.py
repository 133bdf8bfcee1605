"""The game as a static website.

`build` makes the site. `static` (JavaScript and CSS) and `runtime` (Python, under Pyodide) run in a visitor's browser:

    page     page.js: progress, language, URL       renderer.js, from `ui.remote`, draws the panels
                                 ^ updates, as JSON       v requests
    worker   runtime/app.py runs AppPanel           runtime/storage_sync.py <-> store.js <-> IndexedDB <-> other tabs

The app needs no kernel, so it loads neither JupyterLite nor IPython; only the notebook does (`build.jupyterlite`).
All that the panels know about the browser is in `files.website`. Bots pause while a message from the page is handled.

The workspace reads and writes plain files in the worker's memory under `/dynasty`, and a write elsewhere is refused.
`StorageSync` updates these files from IndexedDB before each click, and stores them before the click's effect is shown.
A file is stored only if no other tab has changed it meanwhile. JupyterLite's `/drive` is not used, because it needs
HTTPS and is slow. The database's name and layout and the paths under `/dynasty` are a stored format that visitors hold,
with a sample in the tests.
"""
