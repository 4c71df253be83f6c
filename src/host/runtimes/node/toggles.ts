import { readdirSync, readFileSync } from 'node:fs';
import { UsageError } from '../../../base/errors.js';

/** Dawn ignores a toggle that it does not know, and has no list of them. But each name is a string in its binary. */
export function checkToggles(names: readonly string[]): void {
  if (names.length === 0) return;
  const folder = new URL('dist/', import.meta.resolve('webgpu'));
  const own = readdirSync(folder, { recursive: true, encoding: 'utf8' }).find(
    (path) => path.startsWith(process.platform) && path.endsWith('.node'),
  );
  const binary = readFileSync(new URL(own ?? '', folder));
  const unknown = names.find((name) => !binary.includes(`\0${name}\0`));
  if (unknown) throw new UsageError(`--toggle ${unknown}: this Dawn has no such toggle. Its Toggles.cpp lists them.`);
}
