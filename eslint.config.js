import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import ts from 'typescript-eslint';

// Imports only go down this list. Folders on one line do not import each other.
const layers = [
  ['commands'],
  ['tune'],
  ['run'],
  ['worker'],
  ['discovery'],
  ['core', 'primitives', 'report'],
  ['gpu'],
  ['results', 'elements'],
  ['base'],
];

const forbid = (files, regex, message) => ({
  files,
  rules: { 'no-restricted-imports': ['error', { patterns: [{ regex, message }] }] },
});

const layerRules = layers.flatMap((layer, depth) =>
  layer.map((folder) => {
    const notBelow = layers.slice(0, depth + 1).flatMap((names) => names.filter((name) => name !== folder));
    const regex = `^(\\.\\./)+(${[...notBelow, 'plugins'].join('|')})/|^primbench(/primitives)?$`;
    return forbid([`src/${folder}/**`], regex, `src/${folder} imports only the layers below it.`);
  }),
);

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
  forbid(['{plugins,examples}/**'], '(^|/)(src|dist)/', 'Import only "primbench" and "primbench/primitives".'),
);
