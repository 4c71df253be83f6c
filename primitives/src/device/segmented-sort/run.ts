// The dispatches of a segmented sort: one that sorts pieces, and as many merges as the longest possible segment needs.
import type { Operand } from '../../codegen/shape.js';
import { u32 } from '../../elements/integers.js';
import { type Range, splitAtChunks } from '../../iterators/ranges.js';
import type { DeviceLeaf, Sequence } from '../../iterators/sequence.js';
import { Arguments, memoryOf } from '../../launch/arguments.js';
import type { Call } from '../../launch/call.js';
import { bindable, preserved } from '../begin.js';
import { listed, type SortJob } from '../sort/job.js';
import { inWords } from '../sort/route.js';
import { assignOnDevice } from '../transform/on-device.js';
import { type Both, isInSlot, slotWords } from './columns.js';
import { pieceOf, type SegmentedSortConfig, segmentedSortConfig, windowsOf } from './config.js';
import { mergeKernel, piecesKernel, type TileShape } from './kernels.js';
import { type Route, routeOf } from './route.js';

export interface Segments extends Omit<SortJob, 'bits'> {
  /** One more than there are segments. */
  readonly offsets: Sequence;
  readonly segments: number;
  /** Where these items start in the range that the offsets and `deviceCount` refer to. */
  readonly start: number;
}

interface Plan extends Segments {
  readonly config: SegmentedSortConfig;
  readonly words: number;
  readonly counts: boolean;
  readonly routes: readonly Route[];
  /** The pieces of long segments, and the most that there can be. */
  readonly list: DeviceLeaf;
  readonly room: number;
  /** Those within one chunk of every output. */
  readonly stretches: readonly Range[];
}

/** The words of the list before its entries, and of an entry. */
const [HEADERS, ENTRY] = [4, 3];
/** The runs that a merge makes one. */
const WAYS = 4;

function operands(args: Arguments, sequences: readonly Sequence[], { start, count }: Range): Both<Operand> {
  const coverage = { start, count, singly: true };
  return sequences.map((sequence) => args.operand(sequence, coverage)) as unknown as Both<Operand>;
}

function prepare(
  plan: Plan,
  inputs: Sequence[],
  outputs: Sequence[] | undefined,
  written: Range,
  hasList = true,
): [Arguments, TileShape] {
  const { config, words, count, descending } = plan;
  const args = new Arguments();
  args.parameter('written_from', written.start);
  args.parameter('written_end', written.start + written.count);
  if (hasList) args.atomics('list', memoryOf(plan.list));
  const shape = {
    tile: { threads: config.bs, items: config.ipt, words },
    keyType: plan.keys.input.type,
    descending,
    inputs: operands(args, inputs, { start: 0, count }),
    outputs: outputs && operands(args, outputs, written),
  };
  return [args, shape];
}

function sortPieces(call: Call, plan: Plan): void {
  const { config, routes, start, count, segments, room, stretches } = plan;
  const offsets = bindable(call, 'offsets', plan.offsets, segments + 1);
  // In place, a piece must be read before any of it is written.
  const inputs = routes.map(({ input }, at) =>
    stretches.length > 1 || (at > 0 && !isInSlot(input.type)) ? preserved(call, `input ${at}`, input, count) : input,
  );
  const { window, workgroups } = windowsOf(call.traits, config, plan);
  let stride = 1;
  while (stride * config.bs < segments + 2) stride *= config.bs;
  const all = { start: 0, count };

  /** A dispatch that has all three jobs is made only if it fits the device. */
  function dispatch(written: Range, lists: boolean, outputs?: Sequence[], spares?: Sequence[]): boolean {
    const [args, shape] = prepare(plan, inputs, outputs, written, lists);
    for (const [name, value] of Object.entries({ segments, window, stride, room })) args.parameter(name, value);
    const own = {
      lists,
      counts: plan.counts,
      spares: spares && operands(args, spares, written),
      offsets: args.positions(offsets, { start: 0, count: segments + 1, singly: true }, start),
      limit: args.count({ start, count }, call.limit),
    };
    if (outputs && spares && !call.fits(args)) return false;
    call.dispatch(piecesKernel, args, { ...shape, ...own }, workgroups);
    return true;
  }

  const [outputs, spares] = [routes.map(({ output }) => output), routes.map(({ spare }) => spare)];
  call.step('pieces');
  if (stretches.length === 1 && dispatch(all, true, outputs, spares)) return;
  dispatch(all, true);
  for (const written of stretches) {
    dispatch(written, false, outputs);
    dispatch(written, false, undefined, spares);
  }
}

function mergePieces(call: Call, plan: Plan): void {
  const { config, routes, count, room } = plan;
  let passes = 0;
  for (let run = pieceOf(config); run < count; run *= WAYS) passes++;
  // The second clears the list.
  if (passes === 1) passes++;
  const workgroups = Math.min(room, config.wgs, call.traits.mostWorkgroups);
  const vectors = [routes.map(({ output }) => output), routes.map(({ spare }) => spare)] as const;
  call.step('merges');
  let header = 0;
  for (let later = passes - 1; later >= 0; later--) {
    const [to, from] = later % 2 === 0 ? vectors : [vectors[1], vectors[0]];
    for (const written of plan.stretches) {
      const [args, shape] = prepare(plan, from, to, written);
      for (const [name, value] of Object.entries({ later, header, room, workgroups })) args.parameter(name, value);
      call.dispatch(mergeKernel, args, shape, workgroups);
      header = HEADERS / 2;
    }
  }
}

export function sortSegments(call: Call, job: Segments): void {
  const { count } = job;
  const { columns, unpackings } = inWords(call, job, count);
  const routes = listed(columns).map((column, at) => routeOf(call, at ? 'values' : 'keys', column, count));
  const words = slotWords([columns.keys.input.type, columns.values?.input.type]);
  const counts = job.keys.input.type.size === 1 && !job.values && !call.traits.anyLength;
  const config = segmentedSortConfig(call.traits, { words, counts }, job, call.options.config);
  const piece = pieceOf(config);
  const room = count > piece ? Math.ceil((2 * count) / piece) : 0;
  const list = call.scratch.vector('pieces of long segments', u32, HEADERS + ENTRY * (room + 1));
  const written = routes.flatMap(({ output, spare }) => [output, spare]);
  const plan = {
    ...job,
    config,
    words,
    counts,
    routes,
    list,
    room,
    stretches: splitAtChunks(written, count, Infinity),
  };
  sortPieces(call, plan);
  mergePieces(call, plan);
  call.step('copy');
  for (const copy of [...routes.map((route) => route.copy), ...unpackings]) {
    if (copy) assignOnDevice(call, [copy.input, copy.output], count, undefined, call.limit);
  }
}
