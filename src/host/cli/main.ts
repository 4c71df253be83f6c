import '../run/command-clock.js'; // First, so that it starts with the command.
import { Config, execute, settings } from '@oclif/core';
import { divertStdout } from '../discovery/divert-stdout.js';
import { installedPlugins, manifestOf } from '../discovery/installed.js';
import { packageRoot as root } from '../discovery/manifest.js';

function pluginsAddCommands(dataDir: string): boolean {
  try {
    return installedPlugins(dataDir).some((plugin) => manifestOf(plugin)?.oclif);
  } catch {
    // The commands that need the list say what is wrong with it.
    return false;
  }
}

/** oclif imports the plugins' commands as it starts, and they may import `primbench` or print. */
async function loadConfig(): Promise<Config> {
  const own = await Config.load({ root, userPlugins: false });
  if (!pluginsAddCommands(own.dataDir)) return own;
  (await import('../discovery/import-module.js')).hookImports();
  return divertStdout(() => Config.load({ root }));
}

// Nobody may be reading stderr, and that is no reason to lose a command's work.
process.stderr.on('error', () => {});
// Otherwise oclif looks for TypeScript sources behind dist/, and warns of every linked ES module.
settings.enableAutoTranspile = false;
await execute({ loadOptions: await loadConfig() });
