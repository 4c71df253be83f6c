import { Args, type Interfaces } from '@oclif/core';
import { existsSync } from 'node:fs';
import { count, safeLines } from '../../analysis/report/text.js';
import { ExitCode, UsageError } from '../../base/errors.js';
import { showStacks } from '../../base/reason.js';
import { matches, parseAxisOverride } from '../../plan/axis-override.js';
import type { PluginFailure } from '../../plan/plan.js';
import { isPage } from '../capture/target.js';
import { findSources, type PluginSource } from '../discovery/index.js';
import { type LoadedPlan, loadPlan } from '../discovery/load-plan.js';
import type { Runtime } from '../runtimes/runtime.js';
import { PluginHostCommand } from './base-command.js';
import { belongsInChrome } from './capture-runtime.js';
import type { RuntimeFlags } from './open-runtime.js';
import { readSelection, type RunFlags } from './read-flags.js';

type Parsed = Pick<Interfaces.ParserOutput, 'argv' | 'raw'> & { readonly flags: RunFlags };

export const fileArgs = {
  file: Args.string({
    description:
      'Shaders (.wgsl), captures, plugin files (.ts, .js, .mjs), packages, or folders of *.bench.* files. Without any: the built-in and installed plugins.',
    multiple: true,
    ignoreStdin: true,
  }),
};

/** A command that takes `fileArgs` and the selecting flags. */
export abstract class PlanCommand extends PluginHostCommand {
  protected sources({ argv, raw }: Parsed): PluginSource[] {
    if ((argv as string[]).some(isPage))
      throw new UsageError(
        `${this.id} takes a page as a capture. Make one with "primbench capture PAGE --out FOLDER", and name that folder.`,
      );
    refuseStrayWords(raw);
    return findSources(this.config.dataDir, argv as string[]);
  }

  /** It fills in `--runtime` for pages and their captures. */
  protected async runtimeFor({ argv, flags }: { argv: unknown[]; flags: RuntimeFlags }): Promise<Runtime> {
    if (await belongsInChrome(flags, argv as string[])) {
      flags.runtime = 'chrome';
      this.logToStderr(
        'A capture of a page is replayed in Chrome, where it was made. --runtime chooses another place.',
      );
    }
    return this.runtime(flags);
  }

  /** Loads the plugins and selects. Plugins that fail are named on stderr, and make the exit code 1. */
  protected async plan(parsed: Parsed, runtime?: Runtime, sources?: readonly PluginSource[]): Promise<LoadedPlan> {
    const selection = readSelection(parsed.flags);
    if (parsed.flags.stack) showStacks();
    const report = ({ name, reason }: PluginFailure): void => {
      this.logToStderr(safeLines(`Error in the plugin ${name}: ${reason}`));
      process.exitCode = ExitCode.failed;
    };
    const plan = await loadPlan(sources ?? this.sources(parsed), selection, {
      onLateFault: report,
      admit: runtime?.admit,
    });
    plan.failures.forEach(report);
    for (const note of unnarrowedNotes(plan)) this.logToStderr(safeLines(note));
    return plan;
  }
}

/** An axis leaves alone the benchmarks that lack it, which looks like a filter that does not work. */
function unnarrowedNotes({ selection, specializations }: LoadedPlan): string[] {
  return (selection.axes ?? []).map(parseAxisOverride).flatMap((override) => {
    const rows = specializations.filter(({ axes }) => !axes.some((axis) => matches(override, axis)));
    if (rows.length === 0) return [];
    const algos = [...new Set(rows.map(({ meta }) => meta.algo))].join(', ');
    return [
      `Keeping ${count(rows.length, 'row')} without the axis "${override.name}", of ${algos}. --algo or --filter leaves them out.`,
    ];
  });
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
