import type { Readable, Writable } from 'node:stream';

type Listener = (params: never, session: string) => void;

interface Message {
  readonly id?: number;
  readonly method?: string;
  readonly params?: unknown;
  readonly sessionId?: string;
  readonly result?: unknown;
}

/**
 * Chrome's DevTools protocol over its pipes. The libraries that drive a browser let a new worker run at once,
 * and the recorder has to be in it first.
 */
export class DevTools {
  readonly #answers = new Map<number, (message: Message) => void>();
  readonly #listeners = new Map<string, Listener[]>();
  #lastId = 0;

  constructor(
    private readonly input: Writable,
    output: Readable,
    failed: (error: unknown) => void,
  ) {
    let parts: Buffer[] = [];
    output.on('data', (chunk: Buffer) => {
      for (let end; (end = chunk.indexOf(0)) >= 0; chunk = chunk.subarray(end + 1)) {
        const whole = Buffer.concat([...parts, chunk.subarray(0, end)]);
        parts = [];
        try {
          this.#receive(JSON.parse(whole.toString()) as Message);
        } catch (error) {
          failed(error);
        }
      }
      parts.push(chunk);
    });
  }

  on(event: string, listener: Listener): void {
    this.#listeners.set(event, [...(this.#listeners.get(event) ?? []), listener]);
  }

  /** A target may be gone at any time, and then the answer is nothing. */
  send<Result>(method: string, params: object = {}, sessionId?: string): Promise<Result | undefined> {
    const id = ++this.#lastId;
    this.input.write(`${JSON.stringify({ id, method, params, sessionId })}\0`);
    return new Promise((resolve) => this.#answers.set(id, ({ result }) => resolve(result as Result | undefined)));
  }

  #receive(message: Message): void {
    const { id, method = '', params, sessionId = '' } = message;
    for (const listener of this.#listeners.get(method) ?? []) listener(params as never, sessionId);
    if (id === undefined) return;
    this.#answers.get(id)?.(message);
    this.#answers.delete(id);
  }
}
