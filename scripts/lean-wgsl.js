import { readFile } from 'node:fs/promises';

/** The library ships in pages, and no minifier looks inside its WGSL. Only the comments that are read as marks stay. */
export const leanWgsl = {
  name: 'lean-wgsl',
  setup(bundler) {
    bundler.onLoad({ filter: /\.wgsl$/ }, async ({ path }) => {
      const lines = (await readFile(path, 'utf8')).split('\n');
      const code = lines.map((line) => (/\/\/ (unrolled|%RANGE%)/.test(line) ? line : line.split('//')[0]).trim());
      return { contents: `${code.filter(Boolean).join('\n')}\n`, loader: 'text' };
    });
  },
};
