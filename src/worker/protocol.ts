import type { Attempt } from '../core/attempt.js';
import type { Params } from '../core/benchmark.js';
import type { Machine } from '../core/machine.js';
import type { Progress } from '../core/measure.js';
import type { Selection } from '../core/selection.js';
import type { Settings } from '../core/settings.js';
import type { PluginSource } from '../discovery/index.js';

/** `names` are all the adapters that the worker's driver offers. */
export type Opening =
  | { readonly machine: Machine; readonly names: readonly string[] }
  | { readonly machine?: undefined; readonly names: readonly string[]; readonly loadError?: string };

export interface Answer {
  readonly attempt: Attempt;
  /** The worker should be replaced. */
  readonly isTainted: boolean;
}

/** What the worker does on request, one request at a time. */
export interface Methods {
  open(adapter: string | undefined): Promise<Opening>;
  plan(request: { sources: readonly PluginSource[]; selection: Selection }): Promise<void>;
  measure(request: { id: string; settings: Settings; params: Params }): Promise<Answer>;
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
  /** An error that nothing caught. The worker is of no further use. */
  | { readonly type: 'fault'; readonly reason: string };
