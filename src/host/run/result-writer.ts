import { existsSync } from 'node:fs';
import { formatLine } from '../../analysis/report/json.js';
import { UsageError } from '../../base/errors.js';
import {
  buildResult,
  type Context,
  MAX_FILE_BYTES,
  type Outcome,
  type Result,
  summaryLine,
} from '../../results/model.js';
import { type Destination, wasRead, writeStdout } from '../files/destination.js';
import { commandSecs } from './command-clock.js';
import { Journal } from './journal.js';
import type { Output, Outputs } from './outputs.js';

const MIN_SAVE_INTERVAL_MS = 1000;
const SHARE_OF_TIME = 0.02;
// An interrupt must end the run within two seconds.
const MAX_HASTY_SAVE_MS = 1000;
const ROOM_FOR_SUMMARY = 4096;

/** Writes a run's rows to its outputs as they come. Files stay untouched until one row has been measured. */
export class ResultWriter {
  readonly outcomes: Outcome[];
  /** The paths of the files that have this run's rows. */
  readonly saved = new Set<string>();
  readonly #journal: Journal | undefined;
  /** Where each id is in `outcomes`. */
  readonly #places: Map<string, number>;
  #bytes = 0;
  #isSaving = false;
  #nextSave = 0;
  #saveMsPerRow = 0;

  constructor(
    private readonly outputs: Outputs,
    readonly context: Context,
    kept: readonly Outcome[],
    private readonly earlierSecs: number,
  ) {
    this.outcomes = [...kept];
    this.#places = new Map(kept.map(({ id }, at) => [id, at]));
    this.#journal = outputs.resultFile && new Journal(outputs.resultFile);
  }

  /** The flags that go on from the saved rows, if there are any. */
  get resumeFlags(): string | undefined {
    const { resultFile, isRenamed } = this.outputs;
    if (!resultFile || !this.#isSaving || !this.saved.has(resultFile.path)) return undefined;
    return isRenamed ? `--resume --json-out ${resultFile.path}` : '--resume';
  }

  async start(): Promise<void> {
    const lines = this.#lines();
    this.#bytes = Buffer.byteLength(lines);
    await this.#stream(lines);
  }

  /** A failure replaces an earlier outcome with its id: a row's leftover code can fail after the row has ended. */
  async add(outcome: Outcome): Promise<void> {
    const line = formatLine(outcome);
    this.#bytes += Buffer.byteLength(line);
    if (this.#bytes > MAX_FILE_BYTES - ROOM_FOR_SUMMARY) {
      throw new UsageError('The result would pass the limit of 500 MiB. Leave out --output-batches, or use --shard.');
    }
    const place = (outcome.kind === 'failed' ? this.#places.get(outcome.id) : undefined) ?? this.outcomes.length;
    const withdrawsRow = this.outcomes[place]?.kind === 'row';
    this.outcomes[place] = outcome;
    this.#places.set(outcome.id, place);
    if (this.#isSaving) {
      await this.#journal?.append(line);
      if (withdrawsRow || performance.now() >= this.#nextSave) await this.#checkpoint();
    } else if (outcome.kind === 'row' || withdrawsRow) {
      // The file comes first, because a journal counts only beside the file of its own run.
      const held = await this.#checkpoint();
      this.#isSaving = !held.some((destination) => destination === this.outputs.resultFile);
      if (this.#isSaving) await this.#journal?.append(this.#lines());
    }
    await this.#stream(line);
  }

  /** Writes every output that can be written, and then throws the first error. */
  async finish(complete: boolean): Promise<Result> {
    const result = this.#result(complete);
    const isTooSlow = !complete && this.#saveMsPerRow * this.outcomes.length > MAX_HASTY_SAVE_MS;
    // Files that once had a row are this run's, even if that row has failed since.
    const hasRows = this.saved.size > 0 || result.specializations.length > 0;
    const files = this.#outputs(true).filter(
      ({ destination }) => hasRows || (complete && !existsSync(destination.target)),
    );
    const errors: unknown[] = [];
    for (const output of [...(isTooSlow && this.#journal && this.#isSaving ? [] : files), ...this.#outputs(false)]) {
      try {
        // A reader that stops early, such as head, must not hide a failed row from the exit code.
        await wasRead(this.#write(output, result));
        if (hasRows && output.destination === this.outputs.resultFile) await this.#journal?.remove();
      } catch (error) {
        errors.push(error);
      }
    }
    if (errors.length > 0) throw errors[0];
    if (this.outputs.ndjson) await wasRead(writeStdout(formatLine(summaryLine(result))));
    return result;
  }

  async #stream(lines: string): Promise<void> {
    if (!this.outputs.ndjson) return;
    await (this.outputs.outlivesStdout ? wasRead(writeStdout(lines)) : writeStdout(lines));
  }

  /**
   * Gives the files that other programs hold, which have to wait for the next one. The cost of a rewrite grows with
   * the rows, so rewrites get rarer and keep to a fixed share of the time.
   */
  async #checkpoint(): Promise<Destination[]> {
    const start = performance.now();
    const held: Destination[] = [];
    let result: Result | undefined;
    for (const { destination, format } of this.#outputs(true)) {
      if (await destination.writeInterim(format((result ??= this.#result(false))))) this.saved.add(destination.path);
      else held.push(destination);
    }
    const ms = performance.now() - start;
    // The first one also loads the libraries, and says little about the later ones.
    const isFirst = this.#nextSave === 0;
    this.#saveMsPerRow = isFirst || this.outcomes.length < 1000 ? 0 : ms / this.outcomes.length;
    this.#nextSave = performance.now() + Math.max(MIN_SAVE_INTERVAL_MS, isFirst ? 0 : ms / SHARE_OF_TIME);
    return held;
  }

  async #write({ destination, format }: Output, result: Result): Promise<void> {
    await destination.write(format(result));
    if (destination.kind === 'file') this.saved.add(destination.path);
  }

  #outputs(files: boolean): Output[] {
    return this.outputs.documents.filter(({ destination }) => (destination.kind === 'file') === files);
  }

  #result(complete: boolean): Result {
    const ended = `${new Date().toISOString().slice(0, 19)}Z`;
    return buildResult({ ...this.context, complete }, this.outcomes, this.earlierSecs + commandSecs(), ended);
  }

  #lines(): string {
    return [{ kind: 'context' as const, ...this.context }, ...this.outcomes].map(formatLine).join('');
  }
}
