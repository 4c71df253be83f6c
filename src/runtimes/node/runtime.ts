import type { Runtime } from '../runtime.js';
import { allAdapters, findAdapter } from './find-adapter.js';

/** Dawn in a child process. `dataDir` may hold a software driver. */
export function nodeRuntime(dataDir: string): Runtime {
  return {
    start: (adapter, signal) => findAdapter(dataDir, adapter, signal),
    adapters: () => allAdapters(dataDir),
  };
}
