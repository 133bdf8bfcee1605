// Fetches and unpacks the gzipped bundles. `onProgress` is called with the size of each chunk received.
import manifest from "./manifest.js";

export const siteUrl = new URL("..", import.meta.url).href;

export const totalSize = (names) => names.reduce((sum, name) => sum + manifest.bundles[name].size, 0);

export async function fetchBundle(name, onProgress, type = "application/octet-stream") {
  const { path } = manifest.bundles[name];
  const response = await fetch(siteUrl + path);
  if (!response.ok) throw new Error(`${path}: ${response.status}`);
  const counter = new TransformStream({
    transform(chunk, stream) {
      onProgress(chunk.length);
      stream.enqueue(chunk);
    },
  });
  const body = response.body.pipeThrough(counter).pipeThrough(new DecompressionStream("gzip"));
  return new Response(body, { headers: { "Content-Type": type } });
}

// A blob URL from which the bundle can run as a script, whatever content type the server gave it.
export async function scriptUrl(name, onProgress) {
  return URL.createObjectURL(await (await fetchBundle(name, onProgress, "text/javascript")).blob());
}
