import type { ChalkInstance } from 'chalk';
import { createLogUpdate } from 'log-update';
import { fstatSync } from 'node:fs';
import { disturbanceOf, SOFTWARE_CAVEAT, tallyOf } from '../../analysis/report/describe.js';
import { formatDuration } from '../../analysis/report/numbers.js';
import { safeLines, safeText, untouchedWarning } from '../../analysis/report/text.js';
import { wrapParts } from '../../analysis/report/wrap.js';
import type { Context, Outcome, Result } from '../../results/model.js';
import { wasRead, writeStdout } from '../files/destination.js';
import { canRedraw, type Colours } from './colours.js';
import { RowFormatter } from './live-rows.js';
import { type Status, statusOf } from './live-status.js';

const REDRAW_MS = 100;

export interface LiveTableOptions {
  readonly onStdout: boolean;
  /** Whether the run goes on when nobody reads the table. */
  readonly outlivesStdout?: boolean;
  readonly skipHeader: boolean;
  readonly colours: Colours;
}

/** Whether stdout goes to a file that stderr does not. A pipe may well end in the same terminal or log as stderr. */
function isStdoutOutOfSight(): boolean {
  const [out, err] = [fstatSync(1), fstatSync(2)];
  const isStored = out.isFile() || (out.isCharacterDevice() && !process.stdout.isTTY);
  return isStored && (out.dev !== err.dev || out.ino !== err.ino);
}

/** What a run shows while it goes on. Rows go to stdout unless that carries other data, and all else to stderr. */
export class LiveTable {
  readonly #chalk: ChalkInstance;
  readonly #live: ReturnType<typeof createLogUpdate> | undefined;
  readonly #added = new Set<string>();
  #formatter: RowFormatter | undefined;
  #status: Status = { name: '', done: 0, total: 0 };
  #first = { done: 0, at: 0 };
  #redraw: NodeJS.Timeout | undefined;
  #hasReader = true;

  constructor(private readonly options: LiveTableOptions) {
    this.#chalk = options.colours.stderr;
    this.#live = canRedraw(options.colours) ? createLogUpdate(process.stderr, { showCursor: true }) : undefined;
  }

  /** `done` rows were kept from an earlier run. */
  async start(context: Context, done: number): Promise<void> {
    const target = this.options.onStdout ? 'stdout' : 'stderr';
    const [stream, chalk] = [process[target], this.options.colours[target]];
    this.#formatter = new RowFormatter(context, {
      chalk,
      columns: stream.isTTY ? stream.columns || 80 : undefined,
    });
    this.#status = { name: '', done, total: context.general.specialization_count };
    this.#first = { done, at: performance.now() };
    if (context.general.gpu.is_software) {
      if (this.options.skipHeader) this.note(SOFTWARE_CAVEAT);
      else await this.#print(`${chalk.yellow(SOFTWARE_CAVEAT)}\n`);
    }
    if (done > 0) this.note(`Resuming after ${done} of ${this.#status.total} rows.`);
    if (!this.options.skipHeader) await this.#print(this.#formatter.header());
    const live = this.#live;
    if (live)
      this.#redraw = setInterval(
        () => live(statusOf(this.#status, this.#chalk, process.stderr.columns || 80)),
        REDRAW_MS,
      );
  }

  begin(name: string): void {
    this.#status = { ...this.#status, name, progress: undefined };
  }

  update(progress: Status['progress']): void {
    this.#status = { ...this.#status, progress };
  }

  /** A failure whose id was added before takes that outcome's place, and so is not counted again. */
  async add(outcome: Outcome): Promise<void> {
    const isLate = outcome.kind === 'failed' && this.#added.has(outcome.id);
    this.#added.add(outcome.id);
    if (!isLate) {
      const done = this.#status.done + 1;
      const secsPerRow = (performance.now() - this.#first.at) / 1000 / (done - this.#first.done);
      this.#status = { ...this.#status, done, secsLeft: secsPerRow * (this.#status.total - done) };
    }
    const shown = isLate ? { ...outcome, reason: `${outcome.reason}\nThis replaces the row's earlier line.` } : outcome;
    await this.#print(this.#formatter?.row(shown) ?? '');
    if (outcome.kind === 'failed' && this.options.onStdout && (!this.#hasReader || isStdoutOutOfSight())) {
      this.note(`Failed: ${safeText(outcome.id)}: ${outcome.reason.split('\n')[0]}`);
    }
  }

  /** A line that a plugin or a driver printed. */
  relay(line: string): void {
    this.#live?.clear();
    process.stderr.write(`${line}\n`);
  }

  note(message: string): void {
    this.relay(safeLines(message));
  }

  /** Prose, which a terminal would break in the middle of a word. */
  remark(text: string): void {
    const { isTTY, columns } = process.stderr;
    this.note(isTTY ? wrapParts(text, columns || 80).join('\n') : text);
  }

  warn(message: string): void {
    this.relay(this.#chalk.yellow(`Warning: ${safeLines(message)}`));
  }

  summarise(result: Result, saved: readonly string[], untouched: readonly string[]): void {
    this.close();
    const files = saved.length > 0 ? ` Saved to ${safeText(saved.join(' and '))}.` : '';
    const tally = `${tallyOf(result)}, in ${formatDuration(result.summary.elapsed_secs.host)}.`;
    const paint = result.failed.length > 0 ? this.#chalk.red : String;
    this.relay(`${process.stderr.isTTY ? '\n' : ''}${paint(tally)}${files}`);
    for (const caveat of disturbanceOf(result.specializations)) this.warn(caveat);
    for (const path of untouched) this.warn(untouchedWarning(path));
  }

  close(): void {
    clearInterval(this.#redraw);
    this.#live?.clear();
  }

  async #print(text: string): Promise<void> {
    this.#live?.clear();
    if (!this.options.onStdout) process.stderr.write(text);
    else if (this.options.outlivesStdout) this.#hasReader &&= await wasRead(writeStdout(text));
    else await writeStdout(text);
  }
}
