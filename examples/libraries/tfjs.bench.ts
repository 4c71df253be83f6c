import '@tensorflow/tfjs-backend-webgpu';
import * as tf from '@tensorflow/tfjs-core';
import { assertEqual, definePlugin, f32, matrix, randomF32 } from 'primbench';

export default definePlugin({
  name: 'tfjs',
  keepResources: true, // It has a pool of buffers.
  register: (executor) =>
    executor.queueEach(matrix({ n: [256, 1024, 2048] }), ({ n }) => ({
      meta: () => ({ algo: 'tfjs_matmul', n }),
      async run(state) {
        await tf.setBackend('webgpu');
        tf.env().set('WEBGPU_DEFERRED_SUBMIT_BATCH_SIZE', 1); // Or it would submit only every 15th call.
        state.setItems(n * n);
        state.addReads(f32, 2 * n * n);
        state.addWrites(f32, n * n);
        state.addFlops(2 * n ** 3);

        // Each row of `a` is one value, so each item of the product is that value times the sum of a column of `b`.
        const [scales, values] = [randomF32(n, state.seed), randomF32(n * n, state.seed + 1)];
        const [a, b] = [tf.tile(tf.tensor(scales, [n, 1]), [1, n]), tf.tensor(values, [n, n])];
        const sums = new Float64Array(n);
        values.forEach((value, at) => (sums[at % n] += value));
        const expected = (at: number): number => scales[Math.floor(at / n)] * sums[at % n];

        let product = tf.zeros([n, n]);
        const reset = (): unknown => (product.dispose(), (product = tf.zeros([n, n])));
        state.test(async () => assertEqual(await product.data(), expected, { relativeTolerance: 1e-4 }), reset);
        await state.run(() => (product.dispose(), (product = tf.matMul(a, b))), { captured: true });
        tf.dispose([a, b, product]);
      },
    })),
});
