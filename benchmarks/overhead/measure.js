// node benchmarks/overhead/measure.js [ROWS]: the runner's own time and memory over a long run. Linux and macOS.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa, execaNode } from 'execa';

const rows = Number(process.argv[2] ?? 10_000);
const stretch = Math.ceil(rows / 10);
const near = (path) => new URL(path, import.meta.url);
const cwd = mkdtempSync(join(tmpdir(), 'primbench-overhead-'));

// Every row gets the same nine calls, however noisy they are: two checks, two to warm up, and five measured.
const flags = '--quick --min-gpu-ms-per-batch 1e-6 --noise-tolerance-percent 1000 --skip-header'.split(' ');
const args = ['run', fileURLToPath(near('trivial.bench.ts')), '-a', `row=[1:${rows}]`, ...flags];
const run = execaNode(near('../../bin/run.js'), args, { cwd, nodeOptions: ['--import', near('time-saving.js').href] });

async function residentMiB() {
  const { stdout } = await execa('ps', ['-A', '-o', 'pid=,ppid=,rss='], { lines: true });
  const processes = stdout.map((line) => line.trim().split(/\s+/).map(Number));
  const of = (column) => Math.round((processes.find((fields) => fields[column] === run.pid)?.[2] ?? NaN) / 1024);
  return { 'command MiB': of(0), 'worker MiB': of(1) };
}

const table = {};
let [done, last] = [0, { done: 1, at: 0 }];
for await (const line of run) {
  if (!line.includes('trivial/')) continue;
  if (++done === 1) last.at = performance.now();
  // A little early, so that the worker is still there for the last sample.
  if (done % stretch !== stretch - Math.ceil(stretch / 10)) continue;
  const now = { done, at: performance.now() };
  table[done] = { 'ms a row': Number(((now.at - last.at) / (done - last.done)).toFixed(1)), ...(await residentMiB()) };
  last = now;
}

const [, savingMs, totalMs] = /saving (\S+) of (\S+)/.exec((await run).stderr).map(Number);
rmSync(cwd, { recursive: true });
console.table(table);
console.log(
  `${done} rows in ${(totalMs / 1000).toFixed(0)} s. Saving took ${((100 * savingMs) / totalMs).toFixed(1)}%.`,
);
