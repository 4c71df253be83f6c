import type { State } from '../../api/state.js';
import type { Settings } from '../../plan/settings.js';
import type { Identity } from '../../protocol/identity.js';
import type { DeviceWatch } from '../guards/device-watch.js';
import type { WorkCounts } from '../row/work-counts.js';

/** A row as the replayer sees it, which is more than a plugin may. */
export interface ReplayRow {
  readonly state: State;
  readonly watch: DeviceWatch;
  readonly counts: WorkCounts;
  readonly settings: Settings;
  readonly adapter: Identity;
  /** Set if it is set up only for its outputs to be compared with another row's. */
  readonly isInspected: boolean;
}
