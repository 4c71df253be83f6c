import { createRequire } from 'node:module';
import { Realm } from '../../base/realm.js';
import type { PluginSource } from './index.js';
import { Reads } from './reads.js';
import { allowRequiringAnew } from './require-anew.js';

/** In Node a version also has its own working folder, environment and instances of CommonJS packages. */
export function nodeRealm(sources: readonly PluginSource[]): Realm {
  allowRequiringAnew();
  // This loads Node's `fetch`, whose state is in a global that would otherwise go to the first realm alone.
  void Response;
  const reads = new Reads(sources);
  return new Realm({
    commons: [
      { object: process.env },
      // A native addon may refuse to be loaded twice.
      { object: createRequire(import.meta.url).cache, isShared: (path) => String(path).endsWith('.node') },
    ],
    enter: () => reads.enter(),
    leave: () => reads.leave(),
  });
}
