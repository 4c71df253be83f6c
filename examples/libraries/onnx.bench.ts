import * as ort from 'onnxruntime-web/webgpu';
import { assertEqual, definePlugin, f32, matrix, randomF32 } from 'primbench';
import { onnxModel } from './onnx-model.js';

ort.env.wasm.numThreads = 1;

export default definePlugin({
  name: 'onnx',
  keepResources: true, // It has a pool of buffers.
  register: (executor) =>
    executor.queueEach(matrix({ n: [256, 1024, 2048] }), ({ n }) => ({
      meta: () => ({ algo: 'onnx_dense', n }),
      async run(state) {
        state.setItems(n * n);
        state.addReads(f32, 2 * n * n);
        state.addWrites(f32, n * n);
        state.addFlops(2 * n ** 3);

        // y = (sqrt(x w) + bias) x, with the last product item by item.
        const [scales, values, bias] = [n, n * n, n].map((length, at) => randomF32(length, state.seed + at));
        const model = onnxModel({
          shape: [n, n],
          weights: { w: { shape: [n, n], values }, bias: { shape: [1, n], values: bias } },
          nodes: [
            ['product', 'MatMul', 'x', 'w'],
            ['root', 'Sqrt', 'product'],
            ['sum', 'Add', 'root', 'bias'],
            ['y', 'Mul', 'sum', 'x'],
          ],
        });
        const session = await ort.InferenceSession.create(model, { executionProviders: ['webgpu'] });

        // Each row of `x` is one value, so each item of the product is that value times the sum of a column of `w`.
        const scaleAt = (at: number): number => scales[Math.floor(at / n)];
        const sums = new Float64Array(n);
        values.forEach((value, at) => (sums[at % n] += value));
        const expected = (at: number): number => (Math.sqrt(scaleAt(at) * sums[at % n]) + bias[at % n]) * scaleAt(at);

        const [input, output] = [state.buffer(values.map((_, at) => scaleAt(at))), state.buffer(n * n * f32.size)];
        const [x, y] = [input, output].map((buffer) =>
          ort.Tensor.fromGpuBuffer(buffer, { dataType: 'float32', dims: [n, n] }),
        );
        state.test(
          async () => assertEqual(await state.read(output, Float32Array), expected, { relativeTolerance: 1e-4 }),
          {
            reset: (stream) => stream.fill(output, 0),
          },
        );
        await state.run(() => session.run({ x }, { y }), { captured: true });
        await session.release();
      },
    })),
});
