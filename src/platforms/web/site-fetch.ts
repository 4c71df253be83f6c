import { FILES, RETRY_MS } from '../../protocol/link.js';

/** A network that has gone may never say so. */
const STALL_MS = 20_000;

// Taken before a tracer or a plugin replaces them.
const { fetch: plainFetch, setTimeout: later, clearTimeout: cancel } = globalThis;

let downloads = 0;

/** Whether anything waits for a file of the command's. */
export const isDownloading = (): boolean => downloads > 0;

async function counted<T>(step: Promise<T>): Promise<T> {
  downloads++;
  return step.finally(() => downloads--);
}

/** One file of the command's. Where the network fails, it waits, and goes on from the last byte that came. */
class Download {
  #received = 0;
  #attempt = new AbortController();
  #reader: ReadableStreamDefaultReader<Uint8Array> | undefined;

  constructor(
    private readonly url: URL,
    private readonly signal?: AbortSignal | null,
  ) {}

  async open(): Promise<Headers> {
    for (; ; await new Promise((resolve) => later(resolve, RETRY_MS))) {
      this.signal?.throwIfAborted();
      this.#attempt = new AbortController();
      const headers = this.#received > 0 ? { Range: `bytes=${this.#received}-` } : undefined;
      const response = await this.#unlessCut(plainFetch(this.url, { headers, signal: this.#attempt.signal }));
      // A proxy that cannot reach the command answers with 5xx.
      if (!response || response.status >= 500) continue;
      if (!response.ok) throw new Error(await response.text());
      this.#reader = response.body?.getReader();
      return response.headers;
    }
  }

  async pull(controller: ReadableStreamDefaultController<Uint8Array>): Promise<void> {
    for (; ; await this.open()) {
      this.signal?.throwIfAborted();
      const chunk = await this.#unlessCut(this.#reader?.read());
      if (!chunk) continue;
      if (chunk.done) return controller.close();
      this.#received += chunk.value.length;
      return controller.enqueue(chunk.value);
    }
  }

  cancel(): Promise<void> | undefined {
    return this.#reader?.cancel();
  }

  async #unlessCut<T>(step: Promise<T> | undefined): Promise<T | undefined> {
    const timer = later(() => this.#attempt.abort(), STALL_MS);
    return step?.catch(() => undefined).finally(() => cancel(timer));
  }
}

/** Fetches from the command, however long the network takes. It rejects where the command refuses. */
async function download(url: URL, signal?: AbortSignal | null): Promise<Response> {
  const source = new Download(url, signal);
  const headers = await counted(source.open());
  const body = new ReadableStream<Uint8Array>(
    { pull: (controller) => counted(source.pull(controller)), cancel: () => source.cancel() },
    { highWaterMark: 0 },
  );
  return Object.defineProperty(new Response(body, { headers }), 'url', { value: url.href });
}

/** Makes `fetch` download the files that the bundle names. */
export function defineSiteFetch(site: URL): void {
  globalThis.fetch = async (input, init) => {
    const url = new URL(input instanceof Request ? input.url : input, site);
    if (url.href.startsWith(site.href + FILES)) return download(url, init?.signal);
    const response = await plainFetch(input, init);
    if (response.status !== 404 || url.host !== site.host) return response;
    throw new Error(
      `${url.pathname.split('/').at(-1)} is not served, because no module names it. Write its path in the call, ` +
        "as in new URL('./model.onnx', import.meta.url) or new URL(`./data/${name}`, import.meta.url).",
    );
  };
}
