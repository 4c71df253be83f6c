import type { ComparedRow } from '../../analysis/compare/index.js';
import { formatChange } from '../../analysis/report/numbers.js';
import { safeLines, safeText } from '../../analysis/report/text.js';
import { warningOf } from '../../api/witness.js';
import type { Ending } from '../../protocol/ending.js';
import type { RowRequest } from '../../protocol/messages.js';
import { displayOf } from '../runtimes/display.js';
import type { Runtime } from '../runtimes/runtime.js';
import type { Colours } from '../terminal/colours.js';
import { StatusLine } from '../terminal/status-line.js';
import type { PairResult } from './decide.js';

/** Progress and warnings on stderr, and on the screen of a visitor. */
export class View {
  readonly #line: StatusLine;
  /** A slip usually runs through all rows of a plugin and all saves, and is told once. */
  readonly #warnings = new Set<string>();
  #title = '';

  constructor(
    colours: Colours,
    private readonly runtime: Runtime,
  ) {
    this.#line = new StatusLine(colours);
  }

  readonly note = (text: string): void => this.#line.note(safeLines(text));

  readonly warn = (text: string): void => {
    if (!this.#warnings.has(text)) this.note(`Warning: ${text}`);
    this.#warnings.add(text);
  };

  doubt({ plugin }: RowRequest, { doubts = [] }: Ending): void {
    for (const doubt of doubts) this.warn(warningOf(plugin, doubt));
  }

  begin(id: string, done: number, total: number): void {
    this.#title = `[${done + 1}/${total}] ${safeText(id)}`;
    this.#line.show(this.#title);
    this.runtime.show?.({ part: 'progress', name: id, done, total });
  }

  update({ change_percent, turns }: ComparedRow): void {
    this.#line.show(`${this.#title}: ${formatChange(change_percent)} after round ${turns?.set_ups}`);
  }

  end({ histories: [base, next], decision, change }: PairResult): void {
    const [outcome] = next ?? base ?? [];
    if (outcome && change) {
      const detail = change.differences[0]?.message ?? '';
      return this.runtime.show?.({ part: 'row', kind: 'failed', name: outcome.id, figure: 'changed', detail });
    }
    if (!decision) return outcome && this.runtime.show?.(displayOf(outcome));
    const { id: name, verdict: figure, change_percent } = decision.row;
    this.runtime.show?.({ part: 'row', kind: 'row', name, figure, detail: formatChange(change_percent) });
  }

  clear(): void {
    this.#line.clear();
  }
}
