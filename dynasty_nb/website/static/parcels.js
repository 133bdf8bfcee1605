// Fetches the large downloads, which are gzipped, and counts their bytes as they come.
import manifest from "./manifest.js";

export const siteAddress = new URL("..", import.meta.url).href;

export const sizeOf = (names) => names.reduce((sum, name) => sum + manifest.parcels[name].size, 0);

export async function fetchParcel(name, count, type = "application/octet-stream") {
  const { path } = manifest.parcels[name];
  const response = await fetch(siteAddress + path);
  if (!response.ok) throw new Error(`${path}: ${response.status}`);
  const counter = new TransformStream({
    transform(chunk, stream) {
      count(chunk.length);
      stream.enqueue(chunk);
    },
  });
  const body = response.body.pipeThrough(counter).pipeThrough(new DecompressionStream("gzip"));
  return new Response(body, { headers: { "Content-Type": type } });
}

// An address from which the parcel runs as a script, whatever type the server would have given it.
export async function scriptAddress(name, count) {
  return URL.createObjectURL(await (await fetchParcel(name, count, "text/javascript")).blob());
}
