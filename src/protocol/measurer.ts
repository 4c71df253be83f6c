import type { Params } from '../api/params.js';
import type { Settings } from '../plan/settings.js';
import type { Specialization } from '../plan/specialization.js';
import type { CeilingKind } from './ceiling.js';
import type { Ending, LateFailure } from './ending.js';

import type { Machine } from './machine.js';

export interface Subject extends Pick<Specialization, 'id' | 'benchmark'> {
  /** Called as each of the row's turns on the device begins. `ab` puts the globals of the row's version in place. */
  readonly onTurn?: (device: GPUDevice) => void;
}

/** A row with all that measuring it takes. */
export interface RowTask extends Subject {
  readonly settings: Settings;
  readonly params?: Params;
}

export interface MeasureOptions {
  readonly params?: Params;
  /** Keeps the row set up for other parameters, if its benchmark allows that. */
  readonly keepsSetUp?: boolean;
  /** With `keepsSetUp`: the parameters that will be asked for next. */
  readonly comingParams?: readonly Params[];
  /** The rows that follow, in their order. They may be set up meanwhile. */
  readonly comingRows?: readonly RowTask[];
  /** Called between batches. */
  readonly onProgress?: (progress: Progress) => void;
}

/** What takes rows through their life: a session on a device in this process, or the supervisor of a worker. */
export interface Measurer {
  readonly machine: Machine;
  /** Whatever the benchmark does becomes the ending. */
  measure(row: Subject, settings: Settings, options?: MeasureOptions): Promise<Ending | LateFailure>;
  ceiling(kind: CeilingKind): Promise<Ending | LateFailure>;
}

export interface Progress {
  /** Batches measured so far; 0 while warming up. */
  readonly batches: number;
  readonly window: number;
  readonly callNs: number;
  readonly noisePercent: number;
}
