import { ct, definePlugin, type ElementType, matrix, randomU32, type State, u32 } from 'primbench';
import { DeviceVector, segmentedReduce, sum, Workspace } from 'primbench/primitives';
import { compileAhead } from '../support/compile.js';
import { testOutput } from '../support/pattern.js';
import { Sums, usualTypes } from '../support/sums.js';
import { salts } from '../support/tables.js';
import { tilingTuning } from '../support/tuning.js';

interface Case {
  readonly key_type: ElementType;
  readonly segment_count: number;
  /** Without it, the lengths are uniform from 0 to twice their mean. */
  readonly lengths?: string;
}

/** Their offsets fit one binding of any device. */
const MOST_SEGMENTS = 2 ** 24;

const cases = matrix({ key_type: ct(usualTypes), segment_count: [1, 10, 100, 1000, 10_000] })
  .concat(matrix({ key_type: ct([u32]), segment_count: [1_000_000] }))
  .concat(matrix({ key_type: ct([u32]), segment_count: [10_000, 1_000_000], lengths: ['skewed'] }));

/** The segments have random shares of all items. Skewed ones follow Zipf's law, in a random order. */
function offsetsOf({ segment_count: segments, lengths }: Case, items: number, seed: number): Uint32Array<ArrayBuffer> {
  const shares = Float64Array.from(randomU32(segments, seed), (word) =>
    lengths ? 1 / (1 + (word % segments)) : word + 1,
  );
  const all = shares.reduce((total, share) => total + share);
  let before = 0;
  const offsets = new Uint32Array(segments + 1);
  shares.forEach((share, index) => (offsets[index + 1] = Math.round(((before += share) / all) * items)));
  return offsets;
}

async function run(state: State, point: Case): Promise<void> {
  const { key_type: type, segment_count: segments } = point;
  const items = Math.floor(state.size / type.size);
  state.setItems(items);
  state.addReads(type, items);
  state.addReads(u32, segments + 1);
  state.addWrites(type, segments);
  state.requireMemory(items * type.size + segments * (type.size + 2 * u32.size));

  const marks = offsetsOf(point, items, salts(state.seed).keep);
  const longest = marks.reduce((most, end, index) => Math.max(most, end - (marks[index - 1] ?? 0)), 1);
  const sums = new Sums(state, type, items, { longest });
  const [input, offsets] = [sums.write(), new DeviceVector(state.device, u32, marks)];
  const [output, workspace] = [new DeviceVector(state.device, type, segments + 1), new Workspace()];
  testOutput(state, 'output', output, await sums.segmentsCheck(output, offsets));
  const ranges = [input.begin(), input.end(), offsets.begin(), offsets.end(), output.begin()] as const;
  await state.run((stream) => segmentedReduce(stream, ...ranges, sum(type), { workspace, config: state.params }));
}

export default definePlugin({
  name: 'device-segmented-reduce',
  reuseBuffers: true,
  register(executor) {
    executor.queueEach(cases, (point: Case) => {
      const { key_type: type, segment_count: segments, lengths = 'skewed' } = point;
      if (lengths !== 'skewed') throw new RangeError(`lengths is skewed, not ${lengths}.`);
      if (!Number.isInteger(segments) || segments < 1 || segments > MOST_SEGMENTS) {
        throw new RangeError(`segment_count is a whole number from 1 to ${MOST_SEGMENTS}, not ${segments}.`);
      }
      return {
        meta: () => ({ lvl: 'device', algo: 'device_segmented_reduce', ...point, key_type: type.name, cfg: 'default' }),
        tuning: tilingTuning(type, { wgs: [1024, 4096, 16_384], ppl: [8, 32, 128] }),
        compileAhead,
        run: (state) => run(state, point),
      };
    });
  },
});
