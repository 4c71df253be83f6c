import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Bundle } from '../../dist/src/host/runtimes/web/bundle.js';
import { scratchFolder } from '../support/cli.js';
import { writeFiles } from '../support/plugins.js';

test('each version of a plugin is served its own WebAssembly, and no other file', async () => {
  const bundle = new Bundle();
  const code = "export default [new URL('./core.wasm', import.meta.url), new URL('notes.txt', import.meta.url)];";
  for (const [at, version] of ['base', 'new'].entries()) {
    const folder = writeFiles(scratchFolder(), { 'index.ts': code, 'core.wasm': version, 'notes.txt': 'private' });
    await bundle.add({ kind: 'file', path: join(folder, 'index.ts') }, version);
    const [name] = /\w+\.wasm/.exec(bundle.files.get(`plugin-${at}.js`));
    expect(String(bundle.files.get(name))).toBe(version);
  }
  expect([...bundle.files.values()].map(String)).not.toContain('private');
});
