import { assertEqual, Executor, KiB, matrix, u32 } from 'primbench';
import { describe, expect, it } from 'vitest';
import { testDevice } from '../../primitives/test/support/gpu.js';
import { resultProblem } from '../../src/results/validate.js';

const fill = ({ word }) => ({
  meta: () => ({ algo: 'fill', word }),
  async run(state) {
    const output = state.buffer(state.size);
    state.setItems(state.size / u32.size);
    state.addWrites(u32, state.size / u32.size);
    state.test(async () => assertEqual(await state.read(output, Uint32Array), () => word));
    await state.run((stream) => stream.fill(output, word % 3));
  },
});

describe('an executor', () => {
  it("measures on a program's own device, and gives the device back as it was", async () => {
    const device = await testDevice();
    const { createBuffer } = device;
    const plugin = {
      name: 'small',
      settings: { size: KiB },
      register: (registry) => registry.queue(fill({ word: 0 })),
    };
    const executor = new Executor(device, { quick: true, noiseTolerancePercent: 1000, excludes: ['2$'] });
    const result = await executor
      .queueEach(matrix({ word: [1, 2, 4] }), fill)
      .use(plugin)
      .run();

    expect(resultProblem(result)).toBeUndefined();
    expect(result.specializations).toMatchObject([
      { id: 'fill/word: 0', plugin: 'small', size: KiB, verified: true },
      { id: 'fill/word: 1', plugin: 'program', verified: true },
    ]);
    expect(result.failed).toMatchObject([{ id: 'fill/word: 4', reason: expect.stringContaining('is 1, expected 4') }]);
    const [{ bytes_per_second, percent_of_copy }] = result.specializations;
    expect((bytes_per_second / result.context.general.gpu.copy_bytes_per_second / percent_of_copy) * 100).toBeCloseTo(
      1,
    );
    expect(device.createBuffer).toBe(createBuffer);
  });

  it('refuses bad options and duplicates', async () => {
    const device = await testDevice();
    await expect(new Executor(device, { minSecs: -1 }).run()).rejects.toThrow('"minSecs" takes');
    await expect(
      new Executor(device)
        .queue(fill({ word: 1 }))
        .queue(fill({ word: 1 }))
        .run(),
    ).rejects.toThrow('Two');
  });
});
