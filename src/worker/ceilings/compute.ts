import { assertEqual } from '../../api/assert.js';
import type { Benchmark } from '../../api/benchmark.js';
import { MiB } from '../../base/units.js';
import source from './multiply-add.wgsl';

const [CHAINS, STEPS_PER_ROUND, THREADS] = [16, 16, 256];
const CHECKED_SUMS = 4096;

/** f32 multiply-adds and next to no memory traffic. It takes the copy ceiling's size as the measure of the adapter. */
export const computeBenchmark: Benchmark = {
  meta: () => ({ algo: 'multiply_add' }),
  async run(state) {
    const threads = Math.max(CHECKED_SUMS, state.size / 128);
    const rounds = state.size > MiB ? 64 : 4;
    const steps = rounds * STEPS_PER_ROUND;
    state.setItems(threads);
    state.addFlops(2 * threads * CHAINS * steps);

    const given = new Float32Array([1, 1, 0, 0]);
    new Uint32Array(given.buffer)[2] = rounds;
    const [step, sums, kernel] = [state.buffer(given), state.buffer(4 * threads), state.kernel(source)];
    const expected = (thread: number): number => CHAINS * ((thread % THREADS) + steps + (CHAINS - 1) / 2);
    state.test(
      async () => assertEqual(await state.read(sums, Float32Array, CHECKED_SUMS), expected),
      (stream) => stream.fill(sums, 0),
    );
    await state.run((stream) => stream.dispatch(kernel, [step, sums], threads / THREADS));
  },
};
