import { packStore } from '../../block/tile-scan.js';
import { part } from '../../codegen/part.js';
import { vectorsOf } from '../../codegen/shape.js';
import type { Generator } from '../../launch/kernels.js';
import { widestAccess } from '../../vectors/buffers.js';
import { byKey, type ByKeyShape } from './kernel.js';
import source from './reduce.wgsl';

export const reduceByKeyKernel: Generator<ByKeyShape> = {
  name: 'reduce by key',
  generate: (program, shape) =>
    byKey(program, shape, (output, { ipt, ipp, tpt }) => {
      const { frame, monoid } = shape;
      const items = 4 / widestAccess(4, ...vectorsOf(output).map(({ type }) => type.size));
      const needs = [
        packStore(program, 'store_pack', monoid, output, items),
        packStore(program, 'store_one', monoid, output, 1),
      ];
      const constants = { ROUNDS: ipt / ipp, PACK: ipp, OUTPUT_PACK: items, SLOTS_OF_THREAD: tpt };
      return part(source, { constants: { ...constants, ENDS_INPUT: frame.keptCount !== undefined }, needs });
    }),
};
