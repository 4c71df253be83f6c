import { isEmulated } from '../../block/values.js';
import { fieldWords } from '../../elements/words.js';
import { passMonoid } from '../../fusion/operators.js';
import { deviceLeaves, readAccesses, writeAccesses } from '../../iterators/accesses.js';
import { onCarrier } from '../../iterators/monoids.js';
import { over, overlap } from '../../iterators/ranges.js';
import type { Sequence } from '../../iterators/sequence.js';
import { Arguments } from '../../launch/arguments.js';
import type { Call } from '../../launch/call.js';
import type { AlgorithmOptions } from '../../launch/options.js';
import type { Recorder } from '../../launch/recorder.js';
import { reserveStates } from '../../launch/states.js';
import type { Config } from '../../tuning/config.js';
import { beginOnDevice } from '../begin.js';
import { partialTotals } from '../reduce/run.js';
import { type Fold, stretchesOf, tilingOf, vectorsFor } from '../tiling.js';
import { scanConfig } from './config.js';
import { scanKernel } from './kernel.js';

export interface Scan extends Fold {
  readonly output: Sequence;
  readonly exclusive: boolean;
  /**
   * Totals the tiles first, scans those totals, and then scans the tiles. That reads the items twice, but no tile
   * depends on when another runs, or reads another's items.
   */
  readonly inSteps: boolean;
}

function scanLevel(call: Call, scan: Scan, level: number, given?: Config): void {
  const { input, output, monoid, initial } = scan;
  const written = writeAccesses(output);
  const leaves = deviceLeaves(readAccesses(input, [...written]));
  const vectors = vectorsFor(leaves, deviceLeaves(written.filter(({ writes }) => writes)));
  const config = scanConfig(call.traits, scan, vectors, given);
  const tiling = tilingOf(call.traits, config);
  const stretches = stretchesOf(vectors, scan.count, tiling, call.traits.mostWorkgroups);
  const tiles = stretches.map((stretch) => stretch.tiles);

  let prefixes: Sequence | undefined;
  if (scan.inSteps && (tiles.length > 1 || tiles[0] !== 1)) {
    const totals = partialTotals(call, `totals ${level}`, scan, { tiling, stretches, share: 1 });
    prefixes = totals.input;
    const ofTotals = { ...totals, monoid: onCarrier(monoid), initial: undefined, output: prefixes };
    scanLevel(call, { ...ofTotals, exclusive: true, inSteps: true }, level + 1, { subgroups: config.subgroups });
  }
  const request = { type: monoid.carrier, carriedWords: fieldWords(monoid.carrier).length, tiles };
  const passStates = prefixes ? undefined : reserveStates(call, request);

  let firstTile = 0;
  stretches.forEach((stretch, index) => {
    const args = new Arguments();
    args.parameter('lead', stretch.lead);
    const continues = !prefixes && index > 0;
    const shape = {
      tiling,
      monoid: passMonoid(args, monoid),
      input: args.operand(input, stretch),
      output: args.output(output, stretch),
      exclusive: scan.exclusive,
      initial: continues || initial === undefined ? undefined : args.constant(monoid.type, initial),
      prefixes: prefixes && args.operand(prefixes, { start: firstTile, count: stretch.tiles }),
      states: passStates?.(args, index),
      window: config.lb,
      defers: monoid.commutes && isEmulated(monoid.carrier),
      holdsValues: config.hold !== 0,
      stages: config.stage !== 0,
      continues,
      isContinued: !prefixes && index < stretches.length - 1,
      limit: args.count(stretch, scan.limit),
    };
    call.dispatch(scanKernel, args, shape, stretch.tiles);
    firstTile += stretch.tiles;
  });
}

export function runScan(recorder: Recorder | undefined, scan: Omit<Scan, 'limit'>, options: AlgorithmOptions): void {
  const inputs = over(readAccesses(scan.input), scan.count, 'exactly');
  const outputs = over(writeAccesses(scan.output), scan.count, 'exactly');
  const call = beginOnDevice('scan', [...inputs, ...outputs], options);
  if (scan.inSteps) call.keepTiles();
  const inPlace = outputs.some((output) => output.writes && inputs.some((input) => overlap(input, output)));
  if (scan.count > 0)
    scanLevel(call, { ...scan, inSteps: scan.inSteps || inPlace, limit: call.limit }, 0, options.config);
  call.finish(recorder);
}
