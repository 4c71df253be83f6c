import type { Config } from '@oclif/core';
import { existsSync, realpathSync } from 'node:fs';
import { mkdir, mkdtemp } from 'node:fs/promises';
import { isAbsolute, join, relative, resolve, sep } from 'node:path';
import { messageOf, UsageError } from '../../../base/errors.js';
import { maskOutput, maskSource } from '../../../base/mask-secrets.js';
import { discard } from '../../files/held.js';
import { divertStdout } from '../divert-stdout.js';
import { type InstalledPlugin, installedPlugins } from '../installed.js';
import { loadPlugins } from '../load.js';
import { readManifest } from '../manifest.js';
import { isWithin } from '../paths.js';
import { sharedPackages } from '../shared-packages.js';
import { npmInstall } from './npm.js';
import { resolveSpec } from './spec.js';
import { type EntryOptions, setEntry } from './store.js';

/**
 * Changes the list of plugins. Each installed one has an npm project of its own, and is listed only once it has
 * loaded, so a failed install or update leaves every plugin as it was.
 */
export class PluginManager {
  private readonly projects: string;

  constructor(private readonly config: Config) {
    this.projects = resolve(config.dataDir, 'plugins');
  }

  async install(typed: string, signal?: AbortSignal): Promise<InstalledPlugin> {
    return this.installFrom(resolveSpec(typed), { signal });
  }

  /** Installs the plugin again from where it came from. */
  async update({ name, url = name }: InstalledPlugin, signal?: AbortSignal): Promise<InstalledPlugin> {
    if (isAbsolute(url) && !existsSync(url)) throw new UsageError(`${name} stays as it is: ${url} is gone.`);
    const check = (listed: readonly InstalledPlugin[]): void => {
      if (listed.some((now) => now.name === name && now.type === 'user' && (now.url ?? name) === url)) return;
      throw new Error(`Another command has removed or replaced ${name} meanwhile.`);
    };
    return this.installFrom(url, { signal, check });
  }

  async link(folder: string): Promise<InstalledPlugin> {
    if (/^[a-z][a-z+]+:\/\//i.test(folder)) {
      throw new UsageError(`${maskSource(folder)} is not a folder. A URL takes "primbench plugins install".`);
    }
    const root = resolve(folder);
    try {
      return await this.enter({ name: await checkedName(root), type: 'link', root });
    } catch (error) {
      throw new UsageError(`${root} was not linked. ${messageOf(error)}`);
    }
  }

  async uninstall({ name }: InstalledPlugin): Promise<void> {
    await this.removeCopy(await setEntry(this.config.dataDir, name));
  }

  /** Finds a plugin by its package's name, or by what it was installed or linked from. */
  find(typed: string): InstalledPlugin {
    const plugins = installedPlugins(this.config.dataDir);
    const plugin =
      plugins.find(({ name }) => name === typed) ??
      plugins.find(({ url, root }) => [typed, resolve(typed)].includes(url ?? root)) ??
      plugins.find(({ url }) => url !== undefined && maskSource(url) === typed);
    if (plugin) return plugin;
    const names = plugins.map(({ name }) => name).join(', ');
    throw new UsageError(`${maskSource(typed)} is not installed. ${names ? `These are: ${names}.` : 'No plugin is.'}`);
  }

  private async installFrom(url: string, options: EntryOptions): Promise<InstalledPlugin> {
    const { signal } = options;
    let project: string | undefined;
    try {
      await mkdir(this.projects, { recursive: true, mode: 0o700 });
      project = await mkdtemp(join(this.projects, 'plugin-'));
      const root = await npmInstall(url, project, { registry: this.config.npmRegistry, signal });
      return await this.enter({ name: await checkedName(root), type: 'user', root, url }, options);
    } catch (error) {
      if (project) await discard(project, { recursive: true });
      signal?.throwIfAborted();
      const cause = maskOutput(messageOf(error), [url, this.config.npmRegistry ?? '']);
      throw new UsageError(`${maskSource(url)} was not installed. ${cause}`);
    }
  }

  private async enter(plugin: InstalledPlugin, options?: EntryOptions): Promise<InstalledPlugin> {
    const replaced = await setEntry(this.config.dataDir, plugin.name, plugin, options);
    // Whoever links the installed copy means to edit it.
    if (replaced && !isWithin(realOrSame(replaced.root), realOrSame(plugin.root))) await this.removeCopy(replaced);
    return plugin;
  }

  private async removeCopy(plugin: InstalledPlugin | undefined): Promise<void> {
    if (plugin?.type !== 'user') return;
    const [project] = relative(this.projects, plugin.root).split(sep);
    if (project?.startsWith('plugin-')) await discard(join(this.projects, project), { recursive: true });
  }
}

const realOrSame = (path: string): string => (existsSync(path) ? realpathSync(path) : path);

/** The name of the package in the folder. Throws unless it is a plugin that loads. */
async function checkedName(root: string): Promise<string> {
  const { name } = readManifest(root);
  if (typeof name !== 'string' || name === '') throw new Error('Its package.json needs a "name".');
  if (sharedPackages.includes(name)) throw new Error(`${name} is not a plugin.`);
  const { failures } = await divertStdout(() => loadPlugins([{ kind: 'package', label: name, path: root }]));
  if (failures[0]) throw new Error(failures[0].reason);
  return name;
}
