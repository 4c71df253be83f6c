import type { Ending } from '../measure/ending.js';
import type { MeasureOptions } from '../measure/measurer.js';
import type { Machine } from '../measure/machine.js';
import type { Progress } from '../measure/loop.js';
import type { Selection } from '../plan/selection.js';
import type { Settings } from '../plan/settings.js';
import type { PluginSource } from '../discovery/index.js';

/** The worker found no adapter. */
export interface Refusal {
  readonly machine?: undefined;
  readonly names: readonly string[];
  readonly loadError?: string;
}

/** `names` are all the adapters that the worker's driver offers. */
export type Opening = { readonly machine: Machine; readonly names: readonly string[] } | Refusal;

export interface Answer {
  readonly ending: Ending;
  /** The worker should be replaced. */
  readonly isTainted: boolean;
}

/** What the worker does on request, one request at a time. */
export interface Methods {
  open(adapter: string | undefined): Promise<Opening>;
  plan(request: { sources: readonly PluginSource[]; selection: Selection }): Promise<void>;
  measure(request: { id: string; settings: Settings } & Omit<MeasureOptions, 'onProgress'>): Promise<Answer>;
  copyCeiling(request: undefined): Promise<Answer>;
}

export type RequestOf<Name extends keyof Methods> = Parameters<Methods[Name]>[0];
export type ReplyOf<Name extends keyof Methods> = Awaited<ReturnType<Methods[Name]>>;

export interface Request {
  readonly method: keyof Methods;
  readonly argument: unknown;
}

export type Message =
  | { readonly type: 'reply'; readonly value: unknown }
  | { readonly type: 'progress'; readonly progress: Progress }
  /** An error that nothing caught. The worker is of no further use. `rowId` is the row whose code it was, if known. */
  | { readonly type: 'fault'; readonly reason: string; readonly rowId?: string };
