import { passMonoid } from '../../fusion/operators.js';
import { deviceLeaves, readAccesses, writeAccesses } from '../../iterators/accesses.js';
import type { Monoid } from '../../iterators/monoids.js';
import { alignedTo, over, overlap, splitAtEdges } from '../../iterators/ranges.js';
import type { Sequence } from '../../iterators/sequence.js';
import { Arguments } from '../../launch/arguments.js';
import type { Call } from '../../launch/call.js';
import type { AlgorithmOptions } from '../../launch/options.js';
import type { Recorder } from '../../launch/recorder.js';
import { beginOnDevice } from '../begin.js';
import { vectorsFor } from '../tiling.js';
import { differenceConfig } from './config.js';
import { differenceKernel, seamKernel } from './kernel.js';

interface Differences {
  readonly input: Sequence;
  readonly output: Sequence;
  readonly count: number;
  /** Its operator need not be associative, and may have a `result` of any type. */
  readonly monoid: Monoid;
}

function writeDifferences(call: Call, { input, output, count, monoid }: Differences, inPlace: boolean): void {
  const written = writeAccesses(output);
  const leaves = deviceLeaves(readAccesses(input, [...written]));
  const { pacer, unit: items } = vectorsFor(leaves, deviceLeaves(written.filter(({ writes }) => writes)));
  const { bs, ppt } = differenceConfig(call.traits, input.type, count, inPlace, call.options.config);
  const tile = bs * ppt * items;
  let allTiles = 0;
  const stretches = splitAtEdges(leaves, count).map((range) => {
    const coverage = alignedTo(pacer, items, range);
    const tiles = { start: allTiles, count: Math.ceil((coverage.lead + range.count) / tile) };
    allTiles += tiles.count;
    return { coverage, tiles };
  });
  // The item before a tile may be overwritten, or lie in another chunk. Then all such items are noted first.
  const seams =
    inPlace || stretches.length > 1 ? call.scratch.vector('seams', monoid.carrier, allTiles + 1) : undefined;

  for (const isNoting of seams ? [true, false] : [false]) {
    for (const { coverage, tiles } of stretches) {
      const args = new Arguments();
      args.parameter('lead', coverage.lead);
      args.parameter('continues', Number(coverage.start > 0));
      const shape = {
        bs,
        ppt,
        items,
        monoid: passMonoid(args, monoid),
        result: monoid.combine.result,
        input: args.operand(input, coverage),
        seams: seams && args.operand(seams, { ...tiles, start: tiles.start + Number(isNoting), singly: true }),
        output: isNoting ? undefined : args.output(output, coverage),
        limit: args.count(coverage, call.limit),
      };
      if (isNoting) call.dispatch(seamKernel, args, shape, Math.ceil(tiles.count / bs));
      else call.dispatch(differenceKernel, args, shape, tiles.count);
    }
  }
}

export function runDifferences(recorder: Recorder | undefined, job: Differences, options: AlgorithmOptions): void {
  const inputs = over(readAccesses(job.input), job.count, 'exactly');
  const outputs = over(writeAccesses(job.output), job.count, 'exactly');
  const call = beginOnDevice('adjacent difference', [...inputs, ...outputs], options);
  const written = outputs.filter(({ writes }) => writes);
  const inPlace = written.some((output) => inputs.some((input) => overlap(input, output)));
  if (written.length > 0) writeDifferences(call, job, inPlace);
  call.finish(recorder);
}
