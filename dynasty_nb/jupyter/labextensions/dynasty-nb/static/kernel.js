// Calls `dynasty_nb.jupyter.automatic_run` in a notebook's kernel.

// The notebook's folder is left out of the path before our package is imported, as it may hold a `dynasty_nb.py`.
// Every request does this for itself, since the kernel may have been restarted since the last one.
const IMPORT = `
import os, sys
path = sys.path[:]
sys.path[:] = [entry for entry in path if os.path.realpath(entry) != os.path.realpath("")]
try:
    from dynasty_nb.jupyter import automatic_run
finally:
    sys.path[:] = path
`;
const ENDED = ["restarting", "autorestarting", "dead"];
const OUTPUT_TYPES = ["execute_result", "display_data", "stream", "error"];

export const currentKernel = (panel) => panel.sessionContext?.session?.kernel;

// Resolves to the reply's `status` ("ok", "error" or "aborted") and the `outputs`. It rejects if the kernel ends first.
export async function callKernel(kernel, call, metadata = {}) {
  if ((await kernel.info).language_info.name !== "python") return { status: "error", outputs: [] };
  const code = `exec(${JSON.stringify(`${IMPORT}automatic_run.${call}`)}, {})`; // a JSON string is a Python string too
  const future = kernel.requestExecute({ code, silent: true, allow_stdin: false, stop_on_error: false }, true, metadata);
  const outputs = [];
  future.onIOPub = ({ header, content }) => {
    if (OUTPUT_TYPES.includes(header.msg_type)) outputs.push({ ...content, output_type: header.msg_type });
  };
  return { status: (await future.done).content.status, outputs };
}

// Calls `onEnded` when the kernel's memory is gone, and `onReady` whenever a kernel can take a request.
export function watchKernel(panel, onEnded, onReady) {
  const session = panel.sessionContext;
  const check = () => {
    const kernel = currentKernel(panel);
    if (kernel?.status === "idle" && kernel.connectionStatus === "connected") onReady(kernel);
  };
  session.kernelChanged.connect(onEnded);
  session.statusChanged.connect((_, status) => (ENDED.includes(status) ? onEnded() : check()));
  session.connectionStatusChanged.connect(check);
  check();
  return check;
}

// Loads our explanations of mistakes into the kernel of any notebook that uses Dynasty.
export function prepareKernels(panel) {
  let isPrepared = false;
  const usesDynasty = (cell) => cell.model.type === "code" && cell.model.sharedModel.getSource().includes("dynasty_nb");
  const prepare = (kernel) => {
    if (isPrepared || !panel.content.widgets.some(usesDynasty)) return;
    isPrepared = true;
    callKernel(kernel, "prepare()").catch(() => {});
  };
  watchKernel(panel, () => (isPrepared = false), prepare);
}
