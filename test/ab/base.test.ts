import { execa } from 'execa';
import { mkdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { versionsOf } from '../../src/host/ab/versions/index.js';
import { rootOf } from '../../src/host/ab/versions/repository.js';
import { nodeRealm } from '../../src/host/discovery/node-realm.js';
import { sourcesAt } from '../../src/host/discovery/sources.js';
import { repository } from '../support/ab.js';
import { scratchFolder } from '../support/cli.js';
import { commitAll, writeFiles } from '../support/plugins.js';

const home = process.cwd();
afterEach(() => (process.chdir(home), vi.unstubAllEnvs()));

function versions(cwd, file = 'index.ts', base?: string) {
  process.chdir(cwd);
  return versionsOf({ sources: sourcesAt(file), areNamed: true, base }, scratchFolder(), {});
}
const codeOf = ({ base: [{ source }] }) => readFileSync(source.path, 'utf8');
const inBase = ({ base: [{ source }] }, work) => nodeRealm([source]).visit(async () => work());
const refusal = (message) => ({ exitCode: 2, message: expect.stringMatching(message) });

test("a repository's top is spelled as the folder is, as on a mapped drive", async () => {
  const drive = join(scratchFolder(), 'drive');
  symlinkSync(await repository({ 'inner/index.ts': '' }), drive, 'junction');
  expect(await rootOf(join(drive, 'inner'))).toBe(drive);
});

test('a BASE that git cannot give is refused, with the fix', async () => {
  const cwd = writeFiles(await repository({ 'index.ts': '' }), { 'new.ts': '' });
  const [loose, unborn] = [0, 1].map(() => writeFiles(scratchFolder(), { 'index.ts': '' }));
  await execa({ cwd: unborn })`git init --quiet`;
  await execa({ cwd })`git branch twin`;
  mkdirSync(join(cwd, 'twin'));
  const pointer = await repository({
    'index.ts': "export { default } from './large.wgsl';",
    'large.wgsl': 'version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n',
  });
  for (const [args, message] of [
    [[loose], /index.ts is in no git repository.*--base PATH/],
    [[unborn], /has no commit yet/],
    [[cwd, 'index.ts', '--all'], /--base "--all" is neither a revision/],
    [[cwd, 'index.ts', 'twin'], /both a path and a revision/],
    [[cwd, 'new.ts'], /new.ts is new: HEAD does not have it\. Commit/],
    [[pointer], /only a pointer for HEAD:large.wgsl/],
  ])
    await expect(versions(...args)).rejects.toMatchObject(refusal(message));
  vi.stubEnv('PATH', loose);
  await expect(versions(cwd)).rejects.toMatchObject(refusal(/git, which is not on the PATH/));
});

test('a submodule is at the commit that the revision records, or is named', async () => {
  const cwd = scratchFolder();
  const lib = await repository({ 'cost.js': "export default 'first';" }, join(cwd, 'lib'));
  await repository({ 'index.ts': "export { default } from './lib/cost.js';", 'other.ts': '' }, cwd);
  await commitAll(writeFiles(lib, { 'cost.js': "export default 'second';" }));
  expect(codeOf(await versions(cwd, 'lib/cost.js'))).toContain('first');
  expect(codeOf(await versions(lib, 'cost.js'))).toContain('second');

  await execa({ cwd })`git add lib`;
  await execa({ cwd: lib })`git checkout --quiet HEAD^`;
  await expect(versions(cwd)).rejects.toMatchObject(refusal(/submodule lib is still at BASE's commit/));

  // As in a shallow clone.
  rmSync(join(lib, '.git'), { recursive: true });
  await commitAll(writeFiles(lib, { 'cost.js': "export default 'third';" }));
  await expect(versions(cwd)).rejects.toMatchObject(refusal(/commit \w+ of the submodule lib/));
  expect((await versions(cwd, 'other.ts')).base).toHaveLength(1);
});

test("a relative path leads to BASE's file from outside the repository, in a sparse checkout and in a copy", async () => {
  const outside = scratchFolder();
  const cwd = await repository({ 'index.ts': '', 'far/k.wgsl': 'first', 'k.wgsl': 'first' }, join(outside, 'app'));
  await execa({ cwd })`git sparse-checkout set near`;
  writeFiles(cwd, { 'k.wgsl': 'second', 'old/index.ts': '', 'old/k.wgsl': 'copied' });
  const read = async (path, ...args) => inBase(await versions(...args), () => readFileSync(path, 'utf8'));
  expect(await read('app/k.wgsl', outside, 'app/index.ts')).toBe('first');
  expect(await read('far/k.wgsl', cwd)).toBe('first');
  expect(await read('k.wgsl', cwd, 'index.ts', 'old/index.ts')).toBe('copied');
  expect(readFileSync('k.wgsl', 'utf8')).toBe('second');
});
