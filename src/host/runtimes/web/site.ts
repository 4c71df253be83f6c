import { randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { createReadStream } from 'node:fs';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { type AddressInfo, isIPv6 } from 'node:net';
import { basename } from 'node:path';
import { json } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { messageOf } from '../../../base/errors.js';
import { MiB } from '../../../base/units.js';
import { type Calls, FILES } from '../../../protocol/link.js';
import { contentTypeOf } from '../../discovery/file-fetch.js';
import type { Bundle } from './bundle.js';
import { NotSeated } from './door.js';
import type { Seat } from './seat.js';
import { callProblem, isCall } from './untrusted.js';

/** Where a site listens. */
export interface Address {
  readonly host: string;
  readonly port: number;
  readonly tls?: { readonly cert: string; readonly key: string };
  /** Whether a request may name this host. Another name may be a stranger's, pointed at our address. */
  answersTo(hostname: string): boolean;
}

export const LOOPBACK: Address = {
  host: '127.0.0.1',
  port: 0,
  answersTo: (hostname) => ['127.0.0.1', 'localhost'].includes(hostname),
};

type Served = Pick<Bundle, 'files' | 'disk'>;

const MAX_BODY_BYTES = 32 * MiB;
const HEADERS = {
  'Cache-Control': 'no-store',
  'X-Content-Type-Options': 'nosniff',
  'Referrer-Policy': 'same-origin',
  // An isolated page gets a finer wall clock, and shared memory.
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'require-corp',
  'Cross-Origin-Resource-Policy': 'same-origin',
};
const PAGE_POLICY =
  "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; frame-ancestors 'none'";

/** A phone would show plain text too small to read. */
const pageSaying = (message: string): string =>
  '<!doctype html><html lang="en"><meta name="viewport" content="width=device-width, initial-scale=1">' +
  '<meta name="color-scheme" content="light dark"><title>primbench</title><h1>primbench</h1>' +
  `<p>${message.replaceAll('&', '&amp;').replaceAll('<', '&lt;')}</p>`;

class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

/** The server of one visitor. Under a random token it has the files of a bundle and the visitor's calls, and no more. */
export class Site {
  readonly #token = randomBytes(16).toString('base64url');
  readonly #server: Server;

  private constructor(
    private readonly address: Address,
    private readonly bundle: Served,
    private readonly seat: Seat,
  ) {
    const serve = (request: IncomingMessage, response: ServerResponse): void => void this.#serve(request, response);
    this.#server = address.tls ? createSecureServer(address.tls, serve) : createServer(serve);
    // A request that is sent just as an idle connection is closed would fail.
    this.#server.keepAliveTimeout = 60_000;
  }

  static async open(address: Address, bundle: Served, seat: Seat): Promise<Site> {
    const site = new Site(address, bundle, seat);
    await once(site.#server.listen(address.port, address.host), 'listening');
    return site;
  }

  urlAt(host: string): string {
    const { port } = this.#server.address() as AddressInfo;
    return `${this.#scheme}//${isIPv6(host) ? `[${host}]` : host}:${port}/${this.#token}/`;
  }

  close(): void {
    this.seat.dismiss();
    this.#server.close().closeAllConnections();
  }

  get #scheme(): string {
    return this.address.tls ? 'https:' : 'http:';
  }

  async #serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const send = (status: number, type: string, body: string | Uint8Array): void => {
      const policy = type === 'text/html' && { 'Content-Security-Policy': PAGE_POLICY };
      const charset = typeof body === 'string' ? '; charset=utf-8' : '';
      response.writeHead(status, { ...HEADERS, ...policy, 'Content-Type': type + charset }).end(body);
    };
    try {
      const { path, query } = this.#admit(request);
      // The page's own links are relative to its folder.
      if (path === '') return void response.writeHead(307, { ...HEADERS, Location: `/${this.#token}/${query}` }).end();
      const name = path.slice(1) || 'index.html';
      const file = this.bundle.files.get(name);
      if (request.method === 'GET' && file !== undefined) return send(200, contentTypeOf(name), file);
      if (request.method === 'GET' && name.startsWith(FILES)) return this.#stream(name, request, response);
      if (request.method !== 'POST' || !isCall(name)) throw new Refusal(404, 'Not found.');
      send(200, 'application/json', JSON.stringify((await this.#call(name, await bodyOf(request), response)) ?? null));
    } catch (error) {
      // The rest of its body is not worth reading.
      response.setHeader('Connection', 'close');
      const status = error instanceof Refusal ? error.status : error instanceof NotSeated ? 409 : 400;
      if (request.headers.accept?.includes('text/html')) send(status, 'text/html', pageSaying(messageOf(error)));
      else send(status, 'text/plain', messageOf(error));
    }
  }

  /** A download that was cut asks for the rest. */
  #stream(name: string, { headers: { range = '' } }: IncomingMessage, response: ServerResponse): void {
    const file = this.bundle.disk.find(decodeURIComponent(name));
    const shown = basename(decodeURIComponent(name));
    if (!file) throw new Refusal(404, `There is no file ${shown}.`);
    if (file.isEdited) throw new Refusal(409, `${shown} was edited after the command had started. Start afresh.`);
    const { path, size } = file;
    const start = Math.min(size, Number(/^bytes=(\d+)-$/.exec(range)?.[1] ?? 0));
    response.writeHead(start > 0 ? 206 : 200, {
      ...HEADERS,
      'Content-Type': contentTypeOf(path),
      'Content-Length': size - start,
      ...(start > 0 && { 'Content-Range': `bytes ${start}-${size - 1}/${size}` }),
    });
    const contents = createReadStream(path, { start, highWaterMark: MiB });
    pipeline(contents, response).catch(() => {});
    contents.on('data', () => this.seat.noteSent(name, start + contents.bytesRead));
  }

  /** Gives what follows the token. */
  #admit({ headers: { host = '', origin }, url = '' }: IncomingMessage): { path: string; query: string } {
    const own = URL.canParse(`${this.#scheme}//${host}`) ? new URL(`${this.#scheme}//${host}`) : undefined;
    if (!own || !this.address.answersTo(own.hostname.replace(/^\[|]$/g, ''))) {
      throw new Refusal(403, 'This server does not answer to that host name. Open the link as it was printed.');
    }
    if (origin !== undefined && origin !== own.origin) throw new Refusal(403, 'Other sites may not call this server.');
    const [, token = '', path = '', query = ''] = /^\/([^/?]*)([^?]*)(.*)/.exec(url) ?? [];
    const [given, wanted] = [Buffer.from(token), Buffer.from(this.#token)];
    if (given.length === wanted.length && timingSafeEqual(given, wanted)) return { path, query };
    throw new Refusal(
      404,
      'This link is incomplete, or of an earlier run. Open the whole link that the running command printed.',
    );
  }

  #call(call: keyof Calls, body: unknown, response: ServerResponse): unknown {
    const problem = callProblem(call, body);
    if (problem) {
      this.seat.refuse((body as Partial<Calls['tell']> | null)?.load, problem);
      throw new Refusal(400, `The message is not valid: ${problem}.`);
    }
    if (call === 'hello') return this.seat.hello(body as Calls['hello']);
    if (call === 'join') return this.seat.join(body as Calls['join']);
    if (call === 'tell') return this.seat.tell(body as Calls['tell']);
    const gone = new AbortController();
    response.on('close', () => gone.abort());
    return this.seat.poll(body as Calls['poll'], gone.signal);
  }
}

async function bodyOf(request: IncomingMessage): Promise<unknown> {
  // Node reads no more than a request has announced.
  if (!(Number(request.headers['content-length']) <= MAX_BODY_BYTES)) {
    throw new Refusal(413, `A message must state its length, which is at most ${MAX_BODY_BYTES / MiB} MiB.`);
  }
  return json(request);
}
