import { Flags } from '@oclif/core';
import { number, readFlag } from '../../plan/setting-rules.js';
import { DEFAULT_TOLERANCE } from '../../protocol/outputs.js';

const SHARE = number('a share of the scale, from 0 to below 1, such as 1e-3', (share) => share >= 0 && share < 1);

export const toleranceFlag = Flags.string({
  helpValue: '<share>',
  summary: "How far the floats of a row without a check may differ, as a share of their array's scale. Default: 1e-4.",
});

export const readTolerance = (text: string | undefined): number =>
  readFlag('tolerance', text, SHARE) ?? DEFAULT_TOLERANCE;
