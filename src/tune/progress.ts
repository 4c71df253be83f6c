import { createLogUpdate } from 'log-update';
import { commandSecs } from '../run/command-clock.js';
import { canRedraw, type Colours } from '../report/colours.js';
import { formatDuration } from '../report/numbers.js';
import { safeText } from '../report/text.js';
import { triedText, verdictText } from './format.js';
import type { TuneProgress } from './tune-all.js';

const PLAIN_INTERVAL_SECS = 10;

/** Progress on stderr: redrawn in place on a terminal, and a line now and then elsewhere. */
export class ProgressView {
  private readonly live: ReturnType<typeof createLogUpdate> | undefined;
  private lastShown = 0;

  constructor(
    private readonly budgetSecs: number,
    colours: Colours,
  ) {
    this.live = canRedraw(colours) ? createLogUpdate(process.stderr) : undefined;
  }

  show({ position, count, stage, group }: TuneProgress): void {
    const now = commandSecs();
    if (!group.search || (!this.live && now - this.lastShown < PLAIN_INTERVAL_SECS)) return;
    this.lastShown = now;
    const left = formatDuration(Math.max(0, this.budgetSecs - now));
    const lines = [
      `[${position}/${count}] ${group.id}: ${stage}, ${triedText(group.search)}, at most ${left} left`,
      `  ${verdictText(group).replace(/^unfinished: /, '')}`,
    ].map(safeText);
    if (this.live) this.live(lines.join('\n'));
    else this.note(lines.join('\n'));
  }

  /** Text that stays. It must be safe for a terminal. */
  note(text: string): void {
    this.clear();
    process.stderr.write(`${text}\n`);
  }

  clear(): void {
    this.live?.clear();
    this.live?.done();
  }
}
