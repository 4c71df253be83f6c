import { assertEqual, definePlugin, f32, GiB, matrix, u32 } from 'primbench';
import { expectedSum, makeInput } from './input.js';
import { createReduction } from './reduce.js';

const types = { u32: { element: u32, HostArray: Uint32Array }, f32: { element: f32, HostArray: Float32Array } };

export default definePlugin({
  name: 'reduce',
  // A sum only reads, so it takes a large input for the launch to be a small share of the time.
  settings: { size: GiB },
  register(executor) {
    const partBytes = executor.option('part-bytes', GiB, 'The most bytes of input in one buffer, from 16 to 2^30.');
    if (partBytes < 16 || partBytes > GiB) throw new RangeError(`part-bytes is from 16 to 2^30, not ${partBytes}.`);

    executor.queueEach(matrix({ type: ['u32', 'f32'] }), ({ type }) => ({
      meta: () => ({ algo: 'reduce', type }),
      async run(state) {
        const { element, HostArray } = types[type];
        const items = Math.floor(state.size / element.size);
        state.setItems(items);
        state.addReads(element, items);
        state.addWrites(element, 1);
        state.requireMemory(state.size);

        const { result, record } = createReduction(state, type, makeInput(state, type, items, partBytes));
        let expected: number | undefined;
        state.test(
          async () => {
            expected ??= expectedSum(state.seed, type, items);
            const sum = await state.read<ArrayLike<number>>(result, HostArray, 1);
            assertEqual(sum, [expected], { label: 'the sum' });
          },
          { reset: (stream) => stream.fill(result, 0xdeadbeef) },
        );
        await state.run(record);
      },
    }));
  },
});
