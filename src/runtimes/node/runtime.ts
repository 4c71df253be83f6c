import type { Runtime } from '../runtime.js';
import { DISABLED_TOGGLES } from './dawn.js';
import { allAdapters, findAdapter } from './find-adapter.js';
import { nodePlatform } from './platform.js';

/** Dawn in a child process. `dataDir` may hold a software driver. */
export function nodeRuntime(dataDir: string): Runtime {
  return {
    ...nodePlatform(DISABLED_TOGGLES),
    start: (adapter, signal) => findAdapter(dataDir, adapter, signal),
    adapters: () => allAdapters(dataDir),
  };
}
