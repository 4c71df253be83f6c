import { execa } from 'execa';
import { expect, test } from 'vitest';
import { revisionOf } from '../../src/host/files/git.js';
import { repository } from '../support/ab.js';
import { scratchFolder } from '../support/cli.js';
import { scripted } from '../support/command.js';
import { commitAll, pluginCode, writeFiles } from '../support/plugins.js';

const headOf = async (cwd) => (await execa({ cwd })`git rev-parse HEAD`).stdout;

test("a result records the commit of its plugin's repository, and none once its rows are from two", async () => {
  const [own, cwd] = [await repository({ 'a.js': pluginCode('a') }), await repository({ other: '' })];
  await execa({ cwd: own })`git switch --quiet --create faster/sort`;
  const general = async (...flags) => {
    const { stdout } = await scripted(['run', `${own}/a.js`, '--quick', '--json', '--json-out', 'r.json', ...flags], {
      cwd,
    });
    return JSON.parse(stdout).context.general;
  };
  expect(await general()).toMatchObject({ commit_hash: await headOf(own), branch_name: 'faster/sort', dirty: false });
  await commitAll(writeFiles(own, { notes: '' }));
  expect(await general('--resume')).not.toHaveProperty('commit_hash');
});

test('an edit or new code makes a tree dirty, and a result or a dependency does not', async () => {
  const folder = await repository({ 'a.js': '', 'sub/notes': '' });
  const isDirty = async (files) => (await revisionOf([`${writeFiles(folder, files)}/sub`])).dirty;
  expect(await isDirty({ 'results.json': '', 'node_modules/x/index.js': '' })).toBe(false);
  expect(await isDirty({ 'a.js': 'edited' })).toBe(true);
  expect(await isDirty({ 'a.js': '' })).toBe(false);
  expect(await isDirty({ 'new/k.wgsl': '' })).toBe(true);
});

test('a folder outside any repository gives way to the next, and a detached head has no branch', async () => {
  const [loose, cwd] = [scratchFolder(), await repository({ a: '' })];
  await execa({ cwd })`git switch --quiet --detach`;
  expect(await revisionOf([loose])).toEqual({});
  expect(await revisionOf([loose, cwd])).toEqual({ commit_hash: await headOf(cwd), dirty: false });
});
