import { Args, Flags, type Interfaces } from '@oclif/core';
import { once } from 'node:events';
import { safeLines } from '../analysis/report/text.js';
import { UsageError } from '../base/errors.js';
import { type CaptureOptions, DEFAULTS } from '../host/capture/job.js';
import { type Target, targetOf } from '../host/capture/target.js';
import { BaseCommand } from '../host/cli/base-command.js';
import { number, readFlag, wholeNumber } from '../plan/setting-rules.js';
import { SETTINGS } from '../plan/settings-table.js';

const LONGEST_SIDE = 8192;
const SECONDS = number('a number of seconds above 0, up to 86400', (secs) => secs > 0 && secs <= 86_400);

const value = (helpValue: string, summary: string): Interfaces.OptionFlag<string | undefined> =>
  Flags.string({ helpValue, summary });

function readViewport(text: string): CaptureOptions['viewport'] {
  const [width = 0, height = 0] = /^(\d+)[x×](\d+)$/i.exec(text.trim())?.slice(1).map(Number) ?? [];
  if ([width, height].every((side) => side >= 1 && side <= LONGEST_SIDE)) return [width, height];
  throw new UsageError(
    `--viewport takes a width and a height up to ${LONGEST_SIDE}, such as 1920x1080, not ${JSON.stringify(text)}.`,
  );
}

function refuseStray(target: Target, flags: Record<string, unknown>, scriptArgs: readonly string[]): void {
  const given = (...names: string[]): string | undefined => names.find((name) => flags[name] !== undefined);
  const forPages = given('headed', 'viewport', 'runtime-path');
  if (target.kind === 'script' && forPages)
    throw new UsageError(`--${forPages} is for a page, and a script runs in Node. Leave it out.`);
  if (target.kind !== 'script' && scriptArgs.length > 0)
    throw new UsageError(`A capture is of one page, so "${scriptArgs[0]}" is too much. Name its folder with --out.`);
  if (flags.headed && given('skip'))
    throw new UsageError('Under --headed, Enter chooses the frames. Leave out --skip.');
  if (flags['real-time'] && given('seed'))
    throw new UsageError('--real-time leaves Math.random alone. Leave out it or --seed.');
}

export default class Capture extends BaseCommand {
  static override summary = "Save some frames of a page's or a script's WebGPU work, to run as a benchmark.";
  static override description =
    'A page runs in Chrome and a script in Node, with no change. Of a program with no frame loop, all the work is kept. ' +
    'run, ab and tune take the folder, and its shaders can be edited.';
  static override examples = [
    '<%= config.bin %> capture http://localhost:5173 --out city',
    '<%= config.bin %> capture index.html --skip 600 --viewport 1920x1080',
    '<%= config.bin %> capture model.mjs -- --batch 8',
  ];
  static override strict = false;
  static override args = {
    target: Args.string({
      description: "A URL, an HTML file, or a Node script. The script's own arguments follow --.",
      required: true,
      ignoreStdin: true,
    }),
  };
  static override flags = {
    out: value('<folder>', 'Where to save it. An unedited capture there is replaced. Default: NAME.capture.'),
    skip: value('<n>', `Let this many frames that submit work pass. Default: ${DEFAULTS.skip}.`),
    frames: value('<n>', `Keep this many frames. Default: ${DEFAULTS.frames}.`),
    headed: Flags.boolean({ summary: 'Show the window, and capture when Enter is pressed in the terminal.' }),
    viewport: value('<w>x<h>', `The size of the page. Default: ${DEFAULTS.viewport.join('x')}.`),
    seed: value('<n>', `Seed of Math.random. Default: ${SETTINGS.seed.default}.`),
    'real-time': Flags.boolean({ summary: 'Leave Math.random and the clock alone. Otherwise a frame lasts 1/60 s.' }),
    idle: value(
      '<secs>',
      `With no frame loop, end when no work has come for this long. Default: ${DEFAULTS.idleSecs}.`,
    ),
    timeout: value('<secs>', `Give up when a frame takes this long. Default: ${DEFAULTS.timeoutSecs}.`),
    adapter: value('<text>', 'Part of the name of an adapter, "hardware" or "software".'),
    'runtime-path': value('<path>', 'The program of Chrome, if it is not on the PATH.'),
  };

  async run(): Promise<void> {
    const { args, flags, argv } = await this.parse(Capture);
    const [target, scriptArgs] = [targetOf(args.target), argv.slice(1) as string[]];
    refuseStray(target, flags, scriptArgs);
    const options: CaptureOptions = {
      skip: readFlag('skip', flags.skip, wholeNumber(0, 1_000_000)) ?? DEFAULTS.skip,
      frames: readFlag('frames', flags.frames, wholeNumber(1, 10_000)) ?? DEFAULTS.frames,
      seed: flags['real-time']
        ? undefined
        : (readFlag('seed', flags.seed, SETTINGS.seed.rule) ?? SETTINGS.seed.default),
      viewport: flags.viewport === undefined ? DEFAULTS.viewport : readViewport(flags.viewport),
      idleSecs: readFlag('idle', flags.idle, SECONDS) ?? DEFAULTS.idleSecs,
      timeoutSecs: readFlag('timeout', flags.timeout, SECONDS) ?? DEFAULTS.timeoutSecs,
      headed: flags.headed ? () => this.#waitForEnter() : undefined,
      adapter: flags.adapter,
      runtimePath: flags['runtime-path'],
      scriptArgs,
      dataDir: this.config.dataDir,
    };
    const out =
      flags.out ?? `${target.name.replace(/[^\p{L}\p{N}_.-]+/gu, '-').replace(/^[.-]+/, '') || 'page'}.capture`;
    if (out === '') throw new UsageError('--out takes the name of a folder.');
    const [{ capture }, { summaryOf }, { colours }] = await Promise.all([
      import('../host/capture/capture.js'),
      import('../host/capture/summary.js'),
      import('../host/cli/colour.js'),
    ]);
    try {
      const made = await capture(target, options, out, colours);
      this.log(safeLines(summaryOf(made, out)));
    } finally {
      if (flags.headed) process.stdin.destroy();
    }
  }

  async #waitForEnter(): Promise<void> {
    this.logToStderr('Bring the page to what you want to capture, and press Enter here.');
    const ended = once(process.stdin, 'end').then(() => {
      throw new UsageError('--headed waits for Enter, and its input has ended. Run it in a terminal.');
    });
    await Promise.race([once(process.stdin, 'data'), ended]);
  }
}
