import type { Call } from '../../launch/call.js';
import type { AlgorithmOptions } from '../../launch/options.js';
import type { Recorder } from '../../launch/recorder.js';
import { groupsFor } from '../../tuning/traits.js';
import { byColumns, fitsOneKernel } from './by-columns.js';
import { beginSelect, compact, planSelect } from './compact.js';
import { selectConfig, tileOf } from './config.js';
import { isTwoWay, type Job } from './job.js';
import { selectKernel } from './kernel.js';

function select(call: Call, job: Job): void {
  const config = selectConfig(call.traits, job, call.options.config);
  if (job.count === 0) return;
  const plan = planSelect(call, job, groupsFor(call.traits, config), tileOf(config));
  compact(call, plan, { kernel: selectKernel, shape: (frame) => ({ frame, config }) });
}

export function runSelect(recorder: Recorder | undefined, job: Job, options: AlgorithmOptions = {}): void {
  const call = beginSelect(isTwoWay(job.columns) ? 'partition' : 'select', job, options);
  if (job.count === 0 || fitsOneKernel(call, job)) select(call, job);
  else for (const column of byColumns(call, job)) select(call, column);
  call.finish(recorder);
}
