import { callsPlugin } from './ab.js';

/** A plugin whose rows cost what the files that it fetches say. */
export const fetchingFiles = (cost) => ({
  'cost.ts': 'export const COST = 0;',
  'index.ts': callsPlugin(
    `beside: async () => always(await read(new URL('./my cost.txt', import.meta.url))),
    computed: async ({ size }) => always(await read(new URL(\`./data/\${size > 0 ? 'é' : 'b'}.txt\`, import.meta.url))),
    loaded: () => always(loaded),
    untracked: async () => always(await read(new URL('made/cost.txt?v=1', import.meta.url))),
    dependency: async () => always(await answer()),`,
    `import { answer } from 'dep';
    const read = async (url) => Number(await (await fetch(url)).text());
    const loaded = await read(new URL('./loaded.txt', import.meta.url));`,
  ),
  ...Object.fromEntries(['my cost.txt', 'data/é.txt', 'loaded.txt', 'made/cost.txt'].map((name) => [name, `${cost}`])),
  '.gitignore': 'made\nnode_modules',
  'node_modules/dep/package.json': { name: 'dep', version: '1.0.0', type: 'module' },
  'node_modules/dep/index.js': `export async function answer() {
    await WebAssembly.instantiateStreaming(fetch(new URL("core.wasm",import.meta.url).href));
    return Number(await (await fetch(URL.createObjectURL(new Blob(['3'])))).text());
  }`,
  'node_modules/dep/core.wasm': '\0asm\x01\0\0\0',
});

/** What `ab` finds when the cost goes from 2 to 1. */
export const HALVED = [
  'calls/row: beside faster -50',
  'calls/row: computed faster -50',
  'calls/row: dependency same 0',
  'calls/row: loaded faster -50',
  'calls/row: untracked same 0',
];
