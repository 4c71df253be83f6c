import type { Plugin } from 'esbuild';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';

const WASM_URL = /new URL\(\s*(["'])([\w./@-]+\.wasm)\1\s*,\s*import\.meta\.url\s*\)/g;

/** Adds the WebAssembly that a module finds beside itself to `files`. Its name is its hash, since `ab` serves two versions. */
export function serveWasm(files: Map<string, string | Uint8Array>): Plugin {
  return {
    name: 'serve-wasm',
    setup(bundler) {
      bundler.onLoad({ filter: /\.[cm]?[jt]s$/, namespace: 'file' }, ({ path }) => {
        const text = readFileSync(path, 'utf8');
        const contents = text.replace(WASM_URL, (url, _, name: string) => {
          const file = resolve(dirname(path), name);
          if (!existsSync(file)) return url;
          const bytes = readFileSync(file);
          const served = `${createHash('sha256').update(bytes).digest('hex').slice(0, 16)}.wasm`;
          files.set(served, bytes);
          return url.replace(name, served);
        });
        return contents === text ? undefined : { contents, loader: 'default' };
      });
    },
  };
}
