import { assertEqual, definePlugin, f32, randomF32 } from 'primbench';
import { Fn, instancedArray, instanceIndex } from 'three/tsl';
import { WebGPURenderer } from 'three/webgpu';

export default definePlugin({
  name: 'three',
  register: (executor) =>
    executor.queue({
      meta: () => ({ algo: 'three_square' }),
      async run(state) {
        const items = Math.floor(state.size / f32.size);
        state.setItems(items);
        state.addReads(f32, items);
        state.addWrites(f32, items);

        // Nothing is drawn, so any object will do for a canvas.
        const renderer = await new WebGPURenderer({ canvas: {} as OffscreenCanvas }).init();
        const values = randomF32(items, state.seed);
        const [input, output] = [instancedArray(values, 'float'), instancedArray(items, 'float')];
        const [x, y] = [input.element(instanceIndex), output.element(instanceIndex)];
        const square = Fn(() => void y.assign(x.mul(x)))().compute(items);
        const poison = Fn(() => void y.assign(-1))().compute(items);

        const read = async (): Promise<Float32Array> =>
          new Float32Array(await renderer.getArrayBufferAsync(output.value));
        state.test(
          async () => assertEqual(await read(), (at) => values[at] ** 2, { relativeTolerance: 1e-6 }),
          () => renderer.compute(poison),
        );
        await state.run(() => renderer.compute(square), { captured: true });
        await renderer.dispose();
      },
    }),
});
