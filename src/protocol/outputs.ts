import type { OutputReport } from '../results/generated/comparison.js';
import type { Unmeasured } from './ending.js';

/** Of floats, as a share of their array's scale. */
export const DEFAULT_TOLERANCE = 1e-4;

/** How the outputs of two rows are compared. */
export interface OutputRules {
  readonly tolerance: number;
  /** Whether the first picture that differs comes back, as PNG files in base64 in the place of their paths. */
  readonly draws?: boolean;
}

/** The ending is that of a set-up or a call that kept them from being compared. */
export type OutputsAnswer =
  { readonly status: 'compared'; readonly report: OutputReport; readonly needsFreshWorker?: boolean } | Unmeasured;
