import type { AlgorithmOptions } from '../../launch/options.js';
import type { Recorder } from '../../launch/recorder.js';
import { groupsFor } from '../../tuning/traits.js';
import { beginSelect, compact, planSelect } from './compact.js';
import { selectConfig, tileOf } from './config.js';
import { isTwoWay, type Job } from './job.js';
import { selectKernel } from './kernel.js';

export function runSelect(recorder: Recorder | undefined, job: Job, options: AlgorithmOptions = {}): void {
  const call = beginSelect(isTwoWay(job.columns) ? 'partition' : 'select', job, options);
  const config = selectConfig(call.traits, job, options.config);
  if (job.count > 0) {
    const plan = planSelect(call, job, groupsFor(call.traits, config), tileOf(config));
    compact(call, plan, { kernel: selectKernel, shape: (frame) => ({ frame, config }) });
  }
  call.finish(recorder);
}
