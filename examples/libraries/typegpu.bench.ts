import { assertEqual, definePlugin, u32 } from 'primbench';
import tgpu, { d } from 'typegpu';

export default definePlugin({
  name: 'typegpu',
  register: (executor) =>
    executor.queue({
      meta: () => ({ algo: 'typegpu_iota' }),
      async run(state) {
        const groups = Math.min(65_535, Math.floor(state.size / u32.size / 256));
        state.setItems(256 * groups);
        state.addWrites(u32, 256 * groups);

        const root = await tgpu.init();
        const output = root.createMutable(d.arrayOf(d.u32, 256 * groups));
        const iota = tgpu.computeFn({ in: { id: d.builtin.globalInvocationId }, workgroupSize: [256] })`{
          output[in.id.x] = in.id.x + 1;
        }`.$uses({ output });
        const pipeline = root.createComputePipeline({ compute: iota });

        const read = (): Promise<Uint32Array> => state.read(root.unwrap(output.buffer), Uint32Array);
        state.test(
          async () => assertEqual(await read(), (at) => at + 1),
          () => output.buffer.clear(),
        );
        await state.run(() => pipeline.dispatchWorkgroups(groups), { captured: true });
        root.destroy();
      },
    }),
});
