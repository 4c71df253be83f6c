// Captures the pages and the script as they are, and fails unless each replays verified where it ran, and also runs in the other runtime.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const SMALL = ['--viewport', '160x90', '--skip', '4'];
const APPS = [
  { file: 'three.html', ranIn: 'chrome', flags: SMALL, draws: true },
  { file: 'playcanvas.html', ranIn: 'chrome', flags: SMALL, draws: true },
  { file: 'onnx.html', ranIn: 'chrome', flags: [], draws: false },
  { file: 'tfjs-script.js', ranIn: 'node', flags: [], draws: false },
];

const primbench = (...args) =>
  execFileSync(process.execPath, ['../../bin/run.js', ...args], { stdio: ['ignore', 'pipe', 'inherit'] });

const scratch = mkdtempSync(join(tmpdir(), 'primbench-apps-'));
try {
  const folders = APPS.map(({ file, flags, draws }) => {
    const folder = join(scratch, file.replace('.', '-'));
    primbench('capture', file, '--out', folder, ...flags);
    assert.equal(existsSync(join(folder, 'frame.png')), draws, file);
    return folder;
  });
  for (const runtime of ['chrome', 'node']) {
    const { specializations } = JSON.parse(primbench('run', ...folders, '--quick', '--json', '--runtime', runtime));
    for (const { file, ranIn } of APPS) {
      const row = specializations.find(({ meta }) => file.startsWith(`${meta.algo}.`));
      assert.ok(row && (row.verified || runtime !== ranIn), `${file} in ${runtime}: ${row?.unverified_reason}`);
    }
  }
} finally {
  rmSync(scratch, { recursive: true });
}
