// The lint rule that keeps imports going one way. CONTRIBUTING.md says what each folder is for.
import { dirname, relative, resolve, sep } from 'node:path';

const inside = (parent, names) => names.map((name) => `${parent}/${name}`);

const COMMON = [...inside('src', ['plan', 'api', 'results', 'base']), 'primitives/src'];
const SHARED = ['src/sweep', 'src/capture', 'src/shader', 'src/wgsl', 'src/protocol', ...COMMON];
const ANALYSIS = inside('src/analysis', ['report', 'history', 'compare']);
const HOST = inside('src/host', [
  'cli',
  'ab',
  'tune',
  'capture',
  'selftest',
  'run',
  'runtimes',
  'discovery',
  'terminal',
  'files',
]);

/** The first chain that has a folder decides. The folder may import those after it, and no others. */
const CHAINS = [
  [...ANALYSIS, ...COMMON],
  ['src/worker', ...SHARED],
  ['src/recorder', ...SHARED],
  ['src/commands', ...HOST, ...ANALYSIS, ...SHARED],
  [
    'src/platforms',
    'src/worker',
    'src/recorder',
    ...inside('src/host', ['capture', 'runtimes', 'discovery', 'files']),
    ...ANALYSIS,
    ...SHARED,
  ],
];

const root = resolve(import.meta.dirname, '..');

function layerOf(path) {
  const name = relative(root, path).replaceAll(sep, '/');
  return CHAINS.flat().find((folder) => name.startsWith(`${folder}/`));
}

function problemOf(file, specifier) {
  const from = layerOf(file);
  if (!from) return 'This file is in no layer. Add its folder to scripts/lint-layers.js.';
  if (/^primbench(\/|$)/.test(specifier)) return 'Import the file that defines it.';
  if (!specifier.startsWith('.')) return undefined;
  const target = resolve(dirname(file), specifier);
  const to = layerOf(target);
  const chain = CHAINS.find((folders) => folders.includes(from));
  if (to !== undefined) return chain.indexOf(to) < chain.indexOf(from) ? `${from} may not import ${to}.` : undefined;
  if (from === 'primitives/src') return 'The library imports nothing of the runner.';
  const isEntry = target === resolve(root, 'src/index.js') && from === 'src/platforms';
  return isEntry || target.endsWith('.json') ? undefined : `${from} may not import ${specifier}.`;
}

export const layers = {
  create(context) {
    const check = ({ source }) => {
      const message = typeof source?.value === 'string' && problemOf(context.filename, source.value);
      if (message) context.report({ node: source, message });
    };
    return { 'ImportDeclaration, ImportExpression, ExportNamedDeclaration, ExportAllDeclaration': check };
  },
};
