// Runs the examples small in the runtime that is named, and fails unless every row is verified with the GPU's time.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';

const files = readdirSync('.').filter((name) => name.endsWith('.bench.ts'));
const flags = [
  '--quick',
  '--size',
  '64KiB',
  '-a',
  'n=[64,96,128]',
  '--profile',
  '--json',
  '--runtime',
  process.argv[2],
];
const output = execFileSync(process.execPath, ['../../bin/run.js', 'run', ...files, ...flags], {
  stdio: ['ignore', 'pipe', 'inherit'],
});
const { specializations, skipped, context } = JSON.parse(output);
assert.deepEqual([context.plugins.length, skipped], [files.length, []]);
for (const { id, verified, timer, kernels } of specializations) {
  assert.deepEqual(
    { id, verified, timer, hasKernels: kernels.length > 0 },
    { id, verified: true, timer: 'timestamp', hasKernels: true },
  );
}
