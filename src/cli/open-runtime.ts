import type { Interfaces } from '@oclif/core';
import { UsageError } from '../base/errors.js';
import { oneOf, readFlag } from '../plan/setting-rules.js';
import type { Runtime } from '../runtimes/runtime.js';
import type { runtimeFlags } from './flags.js';

export type RuntimeFlags = Partial<Interfaces.InferredFlags<typeof runtimeFlags>>;

const NAME = oneOf('node', 'chrome', 'firefox', 'deno', 'remote');

/** Starts nothing yet. `note` takes what the user must be told while it runs. */
export async function openRuntime(
  flags: RuntimeFlags,
  dataDir: string,
  note: (message: string) => void,
): Promise<Runtime> {
  const [name = 'node', path] = [readFlag('runtime', flags.runtime?.toLowerCase(), NAME), flags['runtime-path']];
  const stray = (['listen', 'cert', 'key'] as const).find((flag) => flags[flag] !== undefined);
  if (stray && name !== 'remote')
    throw new UsageError(`--${stray} is for --runtime remote. Add that, or leave it out.`);
  if (path !== undefined && (name === 'node' || name === 'remote')) {
    throw new UsageError('--runtime-path names the program of --runtime chrome, firefox or deno. Choose one of those.');
  }
  if (name === 'node') return (await import('../runtimes/node/runtime.js')).nodeRuntime(dataDir);
  if (name === 'remote') return (await import('../runtimes/remote/runtime.js')).RemoteRuntime.listeningAs(flags, note);
  return new (await import('../runtimes/web/local.js')).LocalRuntime(name, path, dataDir);
}
