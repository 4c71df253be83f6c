import { packStore } from '../../block/tile-scan.js';
import { lifted } from '../../block/values.js';
import { part, verbatim } from '../../codegen/part.js';
import type { Generator } from '../../launch/kernels.js';
import { byKey, type ByKeyShape } from './kernel.js';
import source from './scan.wgsl';

export const scanByKeyKernel: Generator<ByKeyShape> = {
  name: 'scan by key',
  generate: (program, shape) =>
    byKey(program, shape, (output, { ipt, ipp }) => {
      const { monoid, exclusive, initial } = shape;
      const start = initial && lifted(program, monoid, initial.type, program.constant(initial));
      const after = `fn after_initial(total: Total) -> Total { return ${start ? `combine_items(${start}, total)` : 'total'}; }`;
      const needs = [verbatim(after), packStore(program, 'store_pack', monoid, output, ipp)];
      return part(source, { constants: { ROUNDS: ipt / ipp, PACK: ipp, EXCLUSIVE: exclusive }, needs });
    }),
};
