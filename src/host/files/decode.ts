import { createRequire } from 'node:module';

type Encoding = typeof import('@exodus/bytes/encoding-lite.js');

/** UTF-8, or whatever a byte-order mark says. */
export function decodeText(bytes: Uint8Array): string {
  // Loaded on first use, as most commands decode nothing, and by `require`, as a module hook may not await.
  const { legacyHookDecode } = createRequire(import.meta.url)('@exodus/bytes/encoding-lite.js') as Encoding;
  return legacyHookDecode(bytes, 'utf-8');
}
