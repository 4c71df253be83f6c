// The time from a save to its verdict under `ab --watch`, for the plugin that `init` makes. `--unchecked` takes its
// check out, so that `ab` compares the outputs. Other arguments are passed to `ab`.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { execa, execaNode } from 'execa';

const primbench = fileURLToPath(new URL('../../bin/run.js', import.meta.url));
const scratch = mkdtempSync(join(tmpdir(), 'primbench-watch-'));
const cwd = join(scratch, 'my-plugin');
await execaNode(primbench, ['init', cwd]);
const flags = process.argv.slice(2).filter((flag) => flag !== '--unchecked');
if (process.argv.includes('--unchecked')) {
  const index = join(cwd, 'index.ts');
  writeFileSync(index, readFileSync(index, 'utf8').replace(/state\.test\([^]*?\}\);/, ''));
}
const git = execa({ cwd });
await git`git init --quiet`;
await git`git add --all`;
await git`git -c user.name=bench -c user.email=bench@example.com commit --quiet -m start`;

const path = join(cwd, 'kernel.wgsl');
const kernel = readFileSync(path, 'utf8');
const edits = {
  'the same work': 'input[index] + input[index]',
  'a second read': 'input[index] * 2 + (input[(index * 33) % arrayLength(&input)] >> 31)',
  'a WGSL error': '2 * inptu[index]',
  'that mended': 'input[index] << 1',
  'a wrong result': '3 * input[index]',
  'that mended too': 'input[index] * 2',
};

const ab = execaNode(primbench, ['ab', '.', '--watch', ...flags], {
  cwd,
  reject: false,
  stderr: 'inherit',
});
const lines = createInterface({ input: ab.stdout })[Symbol.asyncIterator]();
async function verdict(name) {
  const start = performance.now();
  for (let line = ''; !/^(Passed|Failed)/.test(line); console.log(line)) {
    ({ value: line } = await lines.next());
    if (line === undefined) throw new Error('ab has ended.');
  }
  console.log(`=> ${name}: ${((performance.now() - start) / 1000).toFixed(2)} s\n`);
}

try {
  await verdict('the start');
  for (const [name, expression] of Object.entries(edits)) {
    // Long enough for an idle GPU to lower its clock, as it would while somebody types.
    await sleep(2500);
    writeFileSync(path, kernel.replace('2 * input[index]', expression));
    await verdict(name);
  }
} finally {
  ab.kill('SIGINT');
  await ab;
  rmSync(scratch, { recursive: true });
}
