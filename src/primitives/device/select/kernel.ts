import { lookBack, walkOfCounts } from '../../block/look-back.js';
import { counts } from '../../block/values.js';
import { part } from '../../codegen/part.js';
import type { Generator } from '../../launch/kernels.js';
import { selectFrame, type SelectShape } from './frame.js';
import recount from './recount.wgsl';
import select from './select.wgsl';

export const selectKernel: Generator<SelectShape> = {
  name: 'select',
  generate(program, shape) {
    const { config, groups, states } = shape;
    const prefix = lookBack(walkOfCounts, {
      groups,
      values: counts,
      states,
      window: config.lb,
      recompute: part(recount),
    });
    return part(select, { needs: [selectFrame(program, shape), prefix] });
  },
};
