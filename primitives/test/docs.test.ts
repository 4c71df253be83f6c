import * as library from '@primbench/primitives';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { testDevice } from './support/gpu.js';

const AsyncFunction = (async () => {}).constructor;

test("the examples of the library's page run, and give what their comments say", async () => {
  const page = readFileSync('primitives/docs/guide.md', 'utf8');
  const program = [...page.matchAll(/```js\n([^]*?)```/g)]
    .map(([, code]) => code)
    .join('')
    .replaceAll(/^import (\{[^}]*\}) from 'primbench\/primitives';/gm, 'const $1 = library;')
    .replaceAll(/^(.*); \/\/ => (.*)$/gm, 'expect($1).toEqual($2);');
  expect.assertions(page.split('// =>').length - 1);
  await new AsyncFunction('library', 'device', 'expect', program)(library, await testDevice(), expect);
});
