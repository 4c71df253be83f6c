import type { RowTask } from '../../protocol/measurer.js';
import type { Instruments } from '../instruments.js';
import { LiveRow } from '../row/live-row.js';
import type { Inspection } from '../row/row-scope.js';
import { type Snapshot, snapshotOf } from './snapshot.js';

/** A set-up of a row whose calls are looked at and not timed. */
export class Trial {
  private constructor(
    readonly row: LiveRow,
    private readonly inspection: Inspection,
  ) {}

  /** `isLastUse` is for modules that were loaded only for this, so that nothing of theirs need outlive it. */
  static async prepare(on: Instruments, task: RowTask, isLastUse: boolean): Promise<Trial> {
    const inspection: Inspection = { named: new Set(), destroyed: new Set(), vectors: [], isLastUse };
    const keepResources = task.settings.keepResources && !isLastUse;
    // Each other mode may add calls of its own.
    const settings = { ...task.settings, stream: 'sync', hot: true, keepResources } as const;
    return new Trial(await LiveRow.prepare(on, task, settings, task.params ?? {}, undefined, inspection), inspection);
  }

  async call(): Promise<Snapshot> {
    const { row, inspection } = this;
    return snapshotOf(row.instruments.watch, await row.loggedCall(), row.resources, inspection);
  }
}
