// node benchmarks/capture/accuracy.js [BODIES]: five runs of a capture, against the program's own timestamps.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execaNode } from 'execa';
import { max, median, min } from 'simple-statistics';

const near = (path) => fileURLToPath(new URL(path, import.meta.url));
const cwd = mkdtempSync(join(tmpdir(), 'primbench-accuracy-'));
const primbench = (...args) => execaNode(near('../../bin/run.js'), args, { cwd });
const percent = (ratio) => `${(100 * (ratio - 1)).toFixed(2)}%`;

try {
  const { stderr } = await primbench('capture', near('bodies.js'), '--out', 'bodies', '--', process.argv[2] ?? '65536');
  // The first frames also compile, and find the GPU asleep.
  const own = median([...stderr.matchAll(/frame ns: (\d+)/g)].slice(10).map(([, ns]) => Number(ns)));
  const rows = [];
  while (rows.length < 5) rows.push(JSON.parse((await primbench('run', 'bodies', '--json')).stdout).specializations[0]);
  const times = rows.map(({ time_ns }) => time_ns.median);
  console.table(rows.map(({ verified }, at) => ({ ns: times[at], 'from own': percent(times[at] / own), verified })));
  console.log(
    `The program measured ${own} ns. The slowest run is ${percent(max(times) / min(times))} above the fastest.`,
  );
} finally {
  rmSync(cwd, { recursive: true });
}
