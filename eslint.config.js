import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import ts from 'typescript-eslint';

// Imports only go down this list. Folders on one line do not import each other.
const layers = [
  ['commands'],
  ['cli'],
  ['ab'],
  ['tune'],
  ['run'],
  ['runtimes'],
  ['discovery'],
  ['report'],
  ['compare'],
  ['files', 'measure'],
  ['plan'],
  ['api', 'primitives'],
  ['results', 'elements'],
  ['base'],
];

// These run in a page too, and so use nothing of Node, nor any package that does.
const portable = ['measure', 'plan', 'api', 'primitives', 'results', 'elements', 'base'];
const portablePackages = [
  'primbench',
  'fastest-levenshtein',
  '@noble/hashes',
  '@petamoriken/float16',
  'ajv',
  'simple-statistics',
];
const nodeGlobals = ['process', 'Buffer', 'require', 'global', 'setImmediate', '__dirname', '__filename'];

function restrict(files, patterns, isPortable) {
  const message = 'This code runs in any runtime. What needs Node is handed in by the Runtime.';
  const foreign = { regex: `^(?!\\.|(${portablePackages.join('|')})(/|$))`, message };
  const rules = { 'no-restricted-imports': ['error', { patterns: isPortable ? [...patterns, foreign] : patterns }] };
  if (isPortable) rules['no-restricted-globals'] = ['error', ...nodeGlobals.map((name) => ({ name, message }))];
  return { files, rules };
}

const layerRules = layers.flatMap((layer, depth) =>
  layer.map((folder) => {
    const notBelow = layers.slice(0, depth + 1).flatMap((names) => names.filter((name) => name !== folder));
    const regex = `^(\\.\\./)+(${[...notBelow, 'plugins'].join('|')})/|^primbench(/primitives)?$`;
    const message = `src/${folder} imports only the layers below it.`;
    return restrict([`src/${folder}/**`], [{ regex, message }], portable.includes(folder));
  }),
);
const publicOnly = { regex: '(^|/)(src|dist)/', message: 'Import only "primbench" and "primbench/primitives".' };

export default defineConfig(
  { ignores: ['dist', '.*/', 'test/fixtures', 'benchmarks/*/build'] },
  js.configs.recommended,
  ts.configs.strict,
  { rules: { 'no-undef': 'off' } },
  {
    files: ['{src,plugins,examples,benchmarks}/**/*.ts'],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-floating-promises': 'error',
    },
  },
  { files: ['test/**'], rules: { '@typescript-eslint/no-non-null-assertion': 'off' } },
  layerRules,
  restrict(['plugins/**'], [publicOnly], true),
  restrict(['examples/**'], [publicOnly], false),
);
