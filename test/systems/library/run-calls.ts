import { build } from 'esbuild';
import { execa } from 'execa';
import { expect } from 'vitest';
import { CASES } from '../../../primitives/test/support/checked-calls.js';
import { leanWgsl } from '../../../scripts/lean-wgsl.js';

// It must lie where Node finds the webgpu package.
const PROGRAM = `node_modules/.cache/library-calls-${process.pid}.mjs`;
await build({
  entryPoints: ['test/systems/library/program.ts'],
  outfile: PROGRAM,
  bundle: true,
  format: 'esm',
  platform: 'node',
  external: ['webgpu'],
  alias: { '@primbench/primitives': './primitives/src/index.ts' },
  plugins: [leanWgsl],
});

export const onNode = (env) => (args) => execa('node', args, { env, reject: false, maxBuffer: 2 ** 29 });

export const jsonLines = (text) => text.split('\n').flatMap((line) => (line.startsWith('{') ? [JSON.parse(line)] : []));

/**
 * Expects every call of the library, or those that match `job.only`, to be right at each of `job.lengths`, or without
 * those to compile. `start(args)` runs the program. Gives the device's traits, and all that the process printed.
 */
export async function runCalls(start, job) {
  const { stdout, stderr } = await start([PROGRAM, JSON.stringify(job)]);
  const [traits, ...results] = jsonLines(stdout);
  const labels = CASES.map(([label]) => label).filter((label) => RegExp(job.only ?? '').test(label));
  expect(labels).not.toEqual([]);
  expect(results, stderr.slice(-2000)).toEqual(labels.map((label) => ({ label })));
  return { traits, log: stdout + stderr };
}
