import { lookup } from 'mrmime';
import { createReadStream, promises as fs } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { MiB } from '../../base/units.js';

const ours = new WeakSet<object>();

export const contentTypeOf = (path: string): string => lookup(path) ?? 'application/octet-stream';

/** It opens the file only once the body is read. */
async function* chunksOf(path: string): AsyncGenerator<Uint8Array> {
  yield* createReadStream(path, { highWaterMark: MiB });
}

async function fetchFile(url: string): Promise<Response> {
  const path = fileURLToPath(url);
  // Under `ab`, opening a file finds this version's own, and `stat` does not.
  const file = await fs.open(path).catch((error: NodeJS.ErrnoException) => {
    throw error.code === 'ENOENT' ? new Error(`There is no file ${path}.`) : error;
  });
  const { size } = await file.stat().finally(() => file.close());
  const headers = { 'Content-Type': contentTypeOf(path), 'Content-Length': String(size) };
  return Object.defineProperty(new Response(chunksOf(path) as never, { headers }), 'url', { value: url });
}

/** Lets `fetch` take the URL of a file, which is what `import.meta.url` leads to in Node. */
export function defineFileFetch(): void {
  const { fetch } = globalThis;
  if (ours.has(fetch)) return;
  globalThis.fetch = (input, init) => {
    const url = input instanceof Request ? input.url : String(input);
    return url.startsWith('file:') ? fetchFile(url) : fetch(input, init);
  };
  ours.add(globalThis.fetch);
}
