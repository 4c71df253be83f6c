import { refuseExtra } from '../../primitives/src/support/argument-checks.js';
import type { Benchmark } from './benchmark.js';
import type { Matrix } from './matrix.js';
import { requireKnownMembers } from './members.js';

/** The version of the plugin API. It rises when something is added, and older plugins keep working. */
export const API_VERSION = 2;

export type OptionValue = boolean | number | string | readonly number[] | readonly string[];

/** The settings that a plugin may give defaults for. Each is the flag of the same name. */
export interface PluginSettings {
  readonly size?: number;
  readonly hot?: boolean;
  readonly seed?: number;
  readonly stream?: 'queued' | 'sync' | 'packed' | 'captured';
  readonly stop?: 'noise' | 'median';
  readonly minGpuMsPerBatch?: number;
  readonly minSecs?: number;
  readonly noiseTimeoutSecs?: number;
  readonly batchWindowSize?: number;
  readonly noiseTolerancePercent?: number;
  readonly timeout?: number;
}

/** What a plugin's `register` sees of the executor. */
export interface Registry {
  queue(benchmark: Benchmark): void;
  /** Queues one benchmark for each point. `--axis` changes the points. */
  queueEach<P>(matrix: Matrix<P>, make: (point: P) => Benchmark): void;
  /** Declares an option, and gives its value: that of `--set NAME=VALUE`, else the default, whose type it has. */
  option(name: string, defaultValue: boolean, description: string): boolean;
  option(name: string, defaultValue: number, description: string): number;
  option(name: string, defaultValue: string, description: string): string;
  option(name: string, defaultValue: readonly number[], description: string): readonly number[];
  option(name: string, defaultValue: readonly string[], description: string): readonly string[];
}

export interface Plugin {
  readonly name: string;
  readonly version?: string;
  /** The lowest version of the plugin API that the plugin works with. */
  readonly apiVersion?: number;
  /** This plugin's measuring defaults. The command line wins over them. */
  readonly settings?: PluginSettings;
  /** Lets buffers and textures outlive their row, for a library with a pool. They count against `--max-memory`. */
  readonly keepResources?: boolean;
  /** Lets a row get the large buffers of earlier rows, cleared. No row may then use a buffer after it has ended. */
  readonly reuseBuffers?: boolean;
  /** Runs in two processes, so it must be deterministic and use no GPU. */
  register(executor: Registry): void | Promise<void>;
}

const KEYS = ['name', 'register', 'settings', 'version', 'apiVersion', 'keepResources', 'reuseBuffers'];

export function requirePluginKeys(plugin: Partial<Plugin> | undefined): void {
  // A later API may have more keys, and the advice for such a plugin is to update primbench.
  if (typeof plugin !== 'object' || plugin === null || Number(plugin.apiVersion) > API_VERSION) return;
  requireKnownMembers(plugin, KEYS, 'a plugin');
}

/** Gives a plugin its types. Make the result a module's default export. */
export function definePlugin(plugin: Plugin): Plugin;
export function definePlugin(plugin: Plugin, ...extra: unknown[]): Plugin {
  refuseExtra('definePlugin({ name, register, … })', extra);
  requirePluginKeys(plugin);
  return plugin;
}
