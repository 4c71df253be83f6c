import { existsSync } from 'node:fs';
import { Args, type Interfaces } from '@oclif/core';
import { PluginHostCommand } from '../base-command.js';
import { findSources } from '../discovery/index.js';
import { UsageError } from '../errors.js';
import { safeLines } from '../report/text.js';
import { type LoadedPlan, loadPlan } from '../worker/load-plan.js';
import { readSelection, type RunFlags } from './read-flags.js';

type Parsed = Pick<Interfaces.ParserOutput, 'argv' | 'raw'> & { readonly flags: RunFlags };

export const fileArgs = {
  file: Args.string({
    description: 'Plugin files (.ts, .js, .mjs) or package folders. Without any: the built-in and installed plugins.',
    multiple: true,
    ignoreStdin: true,
  }),
};

/** A command that takes `fileArgs` and the selecting flags. */
export abstract class PlanCommand extends PluginHostCommand {
  /** Loads the plugins and selects. Plugins that fail are named on stderr, and make the exit code 1. */
  protected async plan({ argv, raw, flags }: Parsed): Promise<LoadedPlan> {
    refuseStrayWords(raw);
    const selection = readSelection(flags);
    const plan = await loadPlan(findSources(this.config.dataDir, argv as string[]), selection);
    for (const { name, reason } of plan.failures) {
      this.logToStderr(safeLines(`Error in the plugin ${name}: ${reason}`));
      process.exitCode = 1;
    }
    return plan;
  }
}

/** `--filter type: i32` reads as a filter and a file. Show the quoted form, and not "no such file". */
function refuseStrayWords(tokens: Parsed['raw']): void {
  const isStray = (token: Parsed['raw'][number] | undefined): boolean =>
    token?.type === 'arg' && !existsSync(token.input) && !/\.[cm]?[jt]s$/.test(token.input);
  for (const [at, token] of tokens.entries()) {
    if (token.type !== 'flag' || !isStray(tokens[at + 1])) continue;
    const rest = tokens.slice(at + 1);
    const end = rest.findIndex((next) => !isStray(next));
    const words = rest.slice(0, end < 0 ? undefined : end).map(({ input }) => input);
    const quoted = [token.input, ...words].join(' ').replaceAll("'", String.raw`'\''`);
    const fix = [`--${token.flag}`, `--no-${token.flag}`].includes(token.input)
      ? `--${token.flag} takes no value.`
      : `A value with spaces needs quotes: --${token.flag} '${quoted}'`;
    throw new UsageError(`"${words[0]}" is neither a flag nor a file. ${fix}`);
  }
}
