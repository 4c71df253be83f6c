import { ct, definePlugin, type ElementType, matrix, MiB, type State } from 'primbench';
import { adjacentDifference, DeviceVector, HostVector, Workspace } from 'primbench/primitives';
import { compileAhead } from '../support/compile.js';
import { expectPattern, poisonOf, vectorOf, writePattern } from '../support/pattern.js';
import { summedTypes } from '../support/sums.js';
import { salts } from '../support/tables.js';
import { fitsThreads } from '../support/tuning.js';

const cases = matrix({ left: ct([true]), inplace: [false, true], value_type: ct(summedTypes) });

/** Whole numbers from 1 to 100, whose differences no type rounds. */
const VALUES = Array.from({ length: 64 }, (_, row) => 1 + Math.floor((row * 100) / 64));
const DIFFERENCES = VALUES.flatMap((value) => VALUES.map((before) => value - before));

async function run(state: State, type: ElementType, inPlace: boolean): Promise<void> {
  const items = Math.floor(state.size / type.size);
  state.setItems(items);
  state.addReads(type, items);
  state.addWrites(type, items);
  state.requireMemory((inPlace ? 1 : 2) * items * type.size);

  const salt = salts(state.seed).data;
  const tableOf = (numbers: number[]): HostVector<unknown> =>
    new HostVector(
      type,
      numbers.map((number) => type.convert(number)),
    );
  const given = { table: tableOf(VALUES), salt };
  const expected = { table: tableOf(DIFFERENCES), salt, pick: 'pair' } as const;
  // The item to spare shows a write past the end.
  const input = vectorOf(state, items + 1, given);
  const output = inPlace ? input : new DeviceVector(state.device, type, items + 1);
  const untouched = inPlace ? given : poisonOf(type);
  state.test(
    async () => {
      await expectPattern(state, 'output', output, given, [0, Math.min(1, items)]);
      await expectPattern(state, 'output', output, expected, [1, items]);
      await expectPattern(state, 'Past the end, output', output, untouched, [items, items + 1]);
    },
    { reset: () => writePattern(state, output, untouched) },
  );
  const [ranges, workspace] = [[input.begin(), input.begin().plus(items), output.begin()] as const, new Workspace()];
  await state.run(
    (stream) => void adjacentDifference(stream, ...ranges, undefined, { workspace, config: state.params }),
  );
}

export default definePlugin({
  name: 'device-adjacent-difference',
  reuseBuffers: true,
  settings: { size: 512 * MiB },
  register(executor) {
    executor.queueEach(cases, (point) => ({
      meta: () => ({
        lvl: 'device',
        algo: 'device_adjacent_difference',
        ...point,
        value_type: point.value_type.name,
        cfg: 'default',
      }),
      tuning: {
        ranges: { bs: [128, 256, 512, 1024], ppt: [1, 2, 4, 8] },
        sharesSetUp: true,
        allow: ({ bs = 0 }, limits) => fitsThreads(bs, limits),
      },
      compileAhead,
      run: (state) => run(state, point.value_type, point.inplace),
    }));
  },
});
