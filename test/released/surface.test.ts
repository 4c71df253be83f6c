// The fixtures hold what `surfaceOf` gives for the released commit 878b30c, less the names that its docs, examples and
// template do not show. A later release adds to them, and CHANGELOG.md explains any removal.
import { execa } from 'execa';
import { readFileSync } from 'node:fs';
import { beforeAll, expect, test } from 'vitest';
import { surfaceOf } from './surface.js';

const released = JSON.parse(readFileSync('test/fixtures/released/surface.json', 'utf8'));
let current;
beforeAll(async () => void (current = await surfaceOf(process.cwd())));

test.each(Object.keys(released))('nothing is gone from the released %s', (part) => {
  expect(released[part].length).toBeGreaterThan(0);
  expect(released[part].filter((fact) => !current[part].includes(fact))).toEqual([]);
});

test('a program that uses every documented export still passes the type checker', async () => {
  const { stdout, exitCode } = await execa({ reject: false })`${process.execPath} node_modules/typescript/bin/tsc
    --project test/fixtures/released/tsconfig.json`;
  expect([stdout, exitCode]).toEqual(['', 0]);
});
