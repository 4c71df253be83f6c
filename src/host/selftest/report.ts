import { count, safeLines } from '../../analysis/report/text.js';
import { PRIMBENCH_VERSION } from '../../base/package.js';
import type { Machine } from '../../protocol/machine.js';
import { describeMachine } from '../terminal/listings.js';
import type { Tried } from './run.js';

const VERDICTS = { measured: 'is right', skipped: 'does not fit the device', failed: 'failed' };

const indented = (text: string): string => safeLines(text).replace(/^/gm, '  ');

/** All that somebody else needs to try a failed case, as text to paste. */
export class SelftestReport {
  readonly #statuses = new Map<number, Tried['ending']['status']>();

  constructor(
    private readonly seed: number,
    private readonly total: number,
  ) {}

  get failed(): number[] {
    return this.#those('failed');
  }

  get tried(): number {
    return this.#statuses.size;
  }

  get progress(): string {
    return `${this.tried} of ${count(this.total, 'case')} tried, ${this.failed.length} failed`;
  }

  heading(machine: Machine): string {
    const system = `${process.platform} ${process.arch}`;
    return `primbench ${PRIMBENCH_VERSION} on ${system}, seed ${this.seed}\n${describeMachine(machine)}`;
  }

  /** Nothing is said of a case that is right, unless it is the only one. */
  add({ number, text, ending }: Tried): string {
    this.#statuses.set(number, ending.status);
    if (ending.status !== 'failed' && this.total > 1) return '';
    const lines = ending.status === 'measured' ? text : `${text}\n${ending.reason}`;
    return `\nCase ${number} ${VERDICTS[ending.status]}:\n${indented(lines)}\n`;
  }

  get summary(): string {
    const [right, skipped, { failed }] = [this.#those('measured').length, this.#those('skipped').length, this];
    const parts = [
      `${count(right, 'case')} gave the same output as plain JavaScript`,
      skipped > 0 && `${skipped} asked more than the device allows`,
      this.tried < this.total && `${this.total - this.tried} were not tried`,
      `${failed.length} failed`,
    ];
    const again = `To try one again, repeat the command with --seed ${this.seed} --case ${failed[0]}.`;
    const advice = `${again}\nPlease report this whole output: the fault is the library's or the driver's.\n`;
    return `\n${parts.filter(Boolean).join('; ')}.\n${failed.length > 0 ? advice : ''}`;
  }

  #those(wanted: Tried['ending']['status']): number[] {
    return [...this.#statuses].flatMap(([number, status]) => (status === wanted ? [number] : [])).sort((a, b) => a - b);
  }
}
