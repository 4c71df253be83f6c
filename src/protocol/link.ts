// What passes between the command and a visitor: a page, or Deno. Each side numbers what it sends, and sends it again
// until the other has counted it, so a connection that drops loses nothing.
import type { Display } from './display.js';
import type { Message, Request } from './messages.js';
import type { Reading } from './readings.js';

/** What a measuring worker is sent. */
export type WorkerInput =
  | { readonly type: 'request'; readonly request: Request }
  | { readonly type: 'reading'; readonly reading: Reading }
  /** The answer to `visible?`. */
  | { readonly type: 'visible'; readonly hidings: number };

type WorkerOutput =
  | Message
  | { readonly type: 'output'; readonly line: string }
  /** One of its scripts did not arrive, so another worker must take its place. */
  | { readonly type: 'unloaded' };

export type ToRelay = WorkerOutput | { readonly type: 'visible?' };

/** Workers are numbered, so that the last words of an old one are not taken for a new one's. */
export type Order =
  | { readonly type: 'start'; readonly worker: number }
  | { readonly type: 'stop' }
  | { readonly type: 'show'; readonly display: Display }
  | { readonly type: 'end' }
  | WorkerInput;

export type Report =
  (WorkerOutput & { readonly worker: number }) | { readonly type: 'visibility'; readonly isHidden: boolean };

/** The bodies of the visitor's requests, by their paths. `visitor` outlives a reload, and `load` does not. */
export interface Calls {
  /** From a page that has just opened, with why it cannot measure. Answered with the title. */
  hello: { readonly problem?: string };
  /** `device` describes the browser and its adapters. `pass` lets it take the place of another visitor. */
  join: { readonly visitor: string; readonly load: string; readonly device?: string; readonly pass?: string };
  /** Answered with the orders after the `seen` first, as soon as there are any. */
  poll: { readonly load: string; readonly seen: number };
  /** `sent` reports came before these. */
  tell: { readonly load: string; readonly sent: number; readonly reports: readonly Report[] };
}

/** A poll is answered after this long, with or without orders. */
export const POLL_MS = 5000;
/** The pause before a request that failed is sent again. */
export const RETRY_MS = 500;
/** The folder of the site that has the files which plugins name. */
export const FILES = 'files/';
/** The key of a link's query that has a pass. */
export const PASS = 'pass';
/** The name of a worker that is not replaced if a script does not arrive. */
export const LAST_TRY = 'last-try';
