import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import ts from 'typescript-eslint';
import { layers } from './scripts/lint-layers.js';

// These run in a page too, and so use nothing of Node, nor any package that does.
const portable = ['src/{worker,recorder,platforms/web,sweep,protocol,plan,api,results,base}/**', 'primitives/src/**'];
const portablePackages = [
  'primbench',
  '@exodus/bytes',
  '@noble/hashes',
  '@petamoriken/float16',
  'ajv',
  'fast-png',
  'fastest-levenshtein',
  'leven',
  'simple-statistics',
  'wgsl_reflect',
];
const nodeGlobals = ['process', 'Buffer', 'require', 'global', 'setImmediate', '__dirname', '__filename'];

const message = 'This code runs in any runtime. What needs Node is handed in by src/platforms/node.';
const foreign = { regex: `^(?!\\.|(${portablePackages.join('|')})(/|$))`, message };
const publicOnly = { regex: '(^|/)(src|dist)/', message: 'Import only "primbench" and "primbench/primitives".' };
const restrictImports = (...patterns) => ({ 'no-restricted-imports': ['error', { patterns }] });
const noNodeGlobals = { 'no-restricted-globals': ['error', ...nodeGlobals.map((name) => ({ name, message }))] };

export default defineConfig(
  { ignores: ['**/dist', '.*/', 'test/fixtures', 'benchmarks/*/build'] },
  js.configs.recommended,
  ts.configs.strict,
  { rules: { 'no-undef': 'off' } },
  {
    files: ['{src,primitives/src,plugins,examples,benchmarks}/**/*.ts'],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-floating-promises': 'error',
    },
  },
  { files: ['test/**', 'primitives/test/**'], rules: { '@typescript-eslint/no-non-null-assertion': 'off' } },
  {
    files: ['src/*/**', 'primitives/src/**'].map((folder) => `${folder}/*.ts`),
    plugins: { primbench: { rules: { layers } } },
    rules: { 'primbench/layers': 'error' },
  },
  { files: portable, rules: { ...restrictImports(foreign), ...noNodeGlobals } },
  { files: ['plugins/**'], rules: { ...restrictImports(publicOnly, foreign), ...noNodeGlobals } },
  { files: ['examples/**'], rules: restrictImports(publicOnly) },
);
