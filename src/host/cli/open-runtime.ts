import type { Interfaces } from '@oclif/core';
import { UsageError } from '../../base/errors.js';
import { oneOf, readFlag } from '../../plan/setting-rules.js';
import type { DeviceRequest } from '../../protocol/device-request.js';
import type { Runtime } from '../runtimes/runtime.js';
import type { runtimeFlags } from './flags.js';

export type RuntimeFlags = Partial<Interfaces.InferredFlags<typeof runtimeFlags>>;

const NAME = oneOf('node', 'chrome', 'firefox', 'deno', 'remote');

const LIMITS = oneOf('adapter', 'default');

/** Sorted and without repeats, so that runs match however their flags were typed. */
const namesIn = (values: readonly string[] = []): string[] =>
  [...new Set(values.flatMap((value) => value.toLowerCase().split(/\s*,\s*/)))].sort();

function readDevice({ limits, without, toggle }: RuntimeFlags): DeviceRequest {
  const toggles = namesIn(toggle);
  const malformed = toggles.find((name) => !/^(no-)?[a-z][a-z\d_]*$/.test(name));
  if (malformed !== undefined)
    throw new UsageError(
      `--toggle takes a name such as allow_unsafe_apis, or no-NAME, not ${JSON.stringify(malformed)}.`,
    );
  const enabled = toggles.filter((name) => !name.startsWith('no-'));
  const disabled = toggles.filter((name) => name.startsWith('no-')).map((name) => name.slice('no-'.length));
  const both = enabled.find((name) => disabled.includes(name));
  if (both) throw new UsageError(`--toggle ${both} contradicts --toggle no-${both}. Give only one of them.`);
  return {
    limits: readFlag('limits', limits, LIMITS) ?? 'adapter',
    without: namesIn(without),
    toggles: { enabled, disabled },
  };
}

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
  const device = readDevice(flags);
  if (flags.toggle && name === 'chrome')
    note('Warning: Chrome ignores a toggle that it does not know, and primbench cannot tell.');
  else if (flags.toggle && name !== 'node')
    throw new UsageError('--toggle is for Dawn, which only --runtime node and chrome start.');
  if (name === 'node') return (await import('../runtimes/node/runtime.js')).nodeRuntime(dataDir, device);
  if (name === 'remote')
    return (await import('../runtimes/remote/runtime.js')).RemoteRuntime.listeningAs(flags, device, note);
  return new (await import('../runtimes/web/local.js')).LocalRuntime(name, path, dataDir, device);
}
