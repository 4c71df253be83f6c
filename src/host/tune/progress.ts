import { formatDuration } from '../../analysis/report/numbers.js';
import { safeText } from '../../analysis/report/text.js';
import { commandSecs } from '../run/command-clock.js';
import type { Colours } from '../terminal/colours.js';
import { StatusLine } from '../terminal/status-line.js';
import { triedText, verdictText } from './format.js';
import type { TuneProgress } from './tune-all.js';

export class ProgressView extends StatusLine {
  constructor(
    private readonly budgetSecs: number,
    colours: Colours,
  ) {
    super(colours);
  }

  update({ position, count, stage, group }: TuneProgress): void {
    if (!group.search) return;
    const left = formatDuration(Math.max(0, this.budgetSecs - commandSecs()));
    const lines = [
      `[${position}/${count}] ${group.id}: ${stage}, ${triedText(group.search)}, at most ${left} left`,
      `  ${verdictText(group)
        .replace(/^unfinished: (?=nothing)/, '')
        .replace(/^unfinished:/, 'in the lead, but not yet confirmed:')}`,
    ];
    this.show(lines.map(safeText).join('\n'));
  }
}
