// Runs compile.py in Pyodide, on the archives in this folder.
import { readFileSync } from "node:fs";
import { loadPyodide } from "./pyodide.mjs";

const python = await loadPyodide({ env: { PYTHONHASHSEED: "0" } });
python.mountNodeFS("/work", process.cwd());
python.runPython(readFileSync("compile.py", "utf-8"));
