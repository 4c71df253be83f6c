import {
  ct,
  definePlugin,
  type ElementType,
  f32,
  f64,
  half,
  i8,
  i16,
  i32,
  i64,
  i128,
  matrix,
  type Matrix,
  type State,
  type Tuning,
  u32,
} from 'primbench';
import { DeviceVector, lowerBound, upperBound, Workspace } from 'primbench/primitives';
import { compileAhead } from '../support/compile.js';
import { testOutput } from '../support/pattern.js';
import { fitsThreads } from '../support/tuning.js';
import { expectBounds, keysOf, type Problem } from './keys.js';

interface Case {
  readonly subalgo: { readonly name: string };
  readonly key_type: ElementType;
  readonly output_type: ElementType;
  readonly needles_percent: number;
  readonly sorted_needles: boolean;
}

const rows = (name: string, keys: ElementType[], percents = [10], output: ElementType = i32): Matrix<Case> =>
  matrix({
    subalgo: ct([{ name }]),
    key_type: ct(keys),
    output_type: ct([output]),
    needles_percent: percents,
    sorted_needles: [false, true],
  });

const cases = rows('lower_bound', [i8, i16, i64, i128, half, f32, f64, i32])
  .concat(rows('lower_bound', [u32], [1, 10, 50]))
  .concat(rows('upper_bound', [i32, i64, f32]))
  .concat(rows('upper_bound', [u32], [10], i64));

const tuning: Tuning = {
  ranges: {
    bs: [128, 256, 512, 1024],
    ipt: [1, 2, 4, 8],
    wgs: [512, 1024, 2048, 65_535],
    top: [8, 9, 10, 11],
    node: [2, 3],
    leaf: [1, 2, 3, 4],
    nps: [0, 1, 4],
  },
  sharesSetUp: true,
  allow: ({ bs = 0 }, limits) => fitsThreads(bs, limits),
};

async function run(
  state: State,
  given: Omit<Problem, 'items' | 'needles'>,
  percent: number,
  outputType: ElementType,
): Promise<void> {
  const { type } = given;
  const items = Math.floor(state.size / type.size);
  if (items < 1 || items >= 2 ** 31) state.skip('The reference takes from 1 to 2^31 - 1 items.');
  const problem = { ...given, items, needles: Math.max(1, Math.floor((items * percent) / 100)) };
  // As in rocPRIM, only the needles count. How much of the items a search reads is up to it.
  state.setItems(problem.needles);
  state.addReads(type, problem.needles);
  state.addWrites(outputType, problem.needles);
  state.requireMemory(items * type.size + problem.needles * (2 * type.size + outputType.size));

  const [sorted, needles] = [keysOf(state, problem, 'items'), keysOf(state, problem, 'needles')];
  const output = new DeviceVector(state.device, outputType, problem.needles + 1);
  testOutput(state, 'output', output, () => expectBounds(state, problem, output));
  const ranges = [sorted.begin(), sorted.end(), needles.begin(), needles.end(), output.begin()] as const;
  const [search, workspace] = [given.isUpper ? upperBound : lowerBound, new Workspace()];
  await state.run((stream) => void search(stream, ...ranges, { workspace, config: state.params }));
}

export default definePlugin({
  name: 'device-binary-search',
  reuseBuffers: true,
  register(executor) {
    executor.queueEach(cases, (point) => {
      const { subalgo, key_type: type, output_type: outputType, needles_percent: percent } = point;
      if (!Number.isInteger(percent) || percent < 1 || percent > 100) {
        throw new RangeError(`needles_percent is a whole number from 1 to 100, not ${percent}.`);
      }
      const names = { subalgo: subalgo.name, key_type: type.name, output_type: outputType.name };
      const given = { type, isSorted: point.sorted_needles, isUpper: subalgo.name === 'upper_bound' };
      return {
        meta: () => ({ lvl: 'device', algo: 'device_binary_search', ...point, ...names, cfg: 'default' }),
        tuning,
        compileAhead,
        run: (state) => run(state, given, percent, outputType),
      };
    });
  },
});
