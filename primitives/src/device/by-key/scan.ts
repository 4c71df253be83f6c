import { lifted } from '../../block/values.js';
import { part, verbatim } from '../../codegen/part.js';
import type { Generator } from '../../launch/kernels.js';
import { roundStore } from '../staging.js';
import { byKey, type ByKeyShape, packValues } from './kernel.js';
import source from './scan.wgsl';

export const scanByKeyKernel: Generator<ByKeyShape> = {
  name: 'scan by key',
  generate(program, shape) {
    const { frame, monoid, tiling, exclusive, initial } = shape;
    const start = initial ? lifted(program, monoid, initial.type, program.constant(initial)) : 'no_items()';
    const needs = [
      verbatim(`fn first_total() -> Total { return ${start}; }`),
      packValues(shape),
      ...frame.columns.map(({ output }) => roundStore(program, shape, output)),
    ];
    const constants = {
      ROUNDS: tiling.rounds,
      PACK: tiling.items,
      EXCLUSIVE: exclusive,
      HAS_INITIAL: initial !== undefined,
    };
    return byKey(program, shape, part(source, { constants, needs }));
  },
};
