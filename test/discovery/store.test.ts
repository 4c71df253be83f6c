import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { installedPlugins } from '../../src/host/discovery/installed.js';
import { PluginManager } from '../../src/host/discovery/manage/manager.js';
import { scratchFolder } from '../support/cli.js';
import { newUser, writePackage } from '../support/plugins.js';

// The subject is the list. npm and the loader would only spread the changes out in time.
vi.mock('../../src/host/discovery/load.js', () => ({ loadPlugins: async () => ({ failures: [] }) }));
vi.mock('../../src/host/discovery/manage/npm.js', async () => {
  const { cp } = await import('node:fs/promises');
  return { npmInstall: (from, to) => cp(from, to, { recursive: true }).then(() => to) };
});

const source = (name) => writePackage(scratchFolder(), name);
const namesIn = (dataDir) => installedPlugins(dataDir).map(({ name }) => name);

test('installs, links, updates and uninstalls at once all count, and leave no copy or lock behind', async () => {
  const dataDir = scratchFolder();
  const manager = new PluginManager({ dataDir });
  const [gone, old] = [await manager.install(source('gone')), await manager.install(source('old'))];
  const [updated] = await Promise.all([
    manager.update(old),
    manager.uninstall(gone),
    ...['a', 'b', 'c'].map((name) => manager.install(source(name))),
    ...['d', 'e', 'f'].map((name) => manager.link(source(name))),
  ]);
  expect(namesIn(dataDir)).toEqual([...'abcdef', 'old']);
  expect(manager.find('old').root).toBe(updated.root);
  expect(readdirSync(dataDir)).toEqual(['package.json', 'plugins']);
  expect(readdirSync(join(dataDir, 'plugins'))).toHaveLength(4);
});

test.each([
  ['an uninstall', (manager, plugin) => manager.uninstall(plugin), []],
  ['a link', (manager) => manager.link(source('a')), ['link']],
])('an update does not undo %s that overtook it', async (_, overtake, types) => {
  const dataDir = scratchFolder();
  const manager = new PluginManager({ dataDir });
  const plugin = await manager.install(source('a'));
  await overtake(manager, plugin);
  await expect(manager.update(plugin)).rejects.toThrow('Another command has removed or replaced a meanwhile');
  expect(installedPlugins(dataDir).map(({ type }) => type)).toEqual(types);
  expect(readdirSync(join(dataDir, 'plugins'))).toEqual([]);
});

test('six commands that link at once are all listed', async () => {
  const user = newUser();
  await Promise.all([...'abcdef'].map((name) => user.ok('plugins', 'link', source(name))));
  expect(namesIn(user.dataDir)).toEqual([...'abcdef']);
});
