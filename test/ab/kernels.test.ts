import { expect, test } from 'vitest';
import { scratchFolder } from '../support/cli.js';
import { inProcess } from '../support/command.js';
import { writeFiles } from '../support/plugins.js';

const PLUGIN = `
  import code from './five.wgsl';
  export default {
    name: 'five',
    register: (executor) => executor.queue({
      meta: () => ({ algo: 'five' }),
      async run(state) {
        const [{ device }, buffer] = [state, state.buffer(4)];
        const pipelines = [...'abcde'].map((entryPoint) => state.kernel(code, { entryPoint }).pipeline);
        const entries = [{ binding: 0, resource: { buffer } }];
        state.setItems(1);
        await state.run(({ encoder }) => {
          const pass = encoder.beginComputePass();
          for (const pipeline of pipelines) {
            pass.setPipeline(pipeline);
            pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
            pass.dispatchWorkgroups(16);
          }
          pass.end();
        });
      },
    }),
  };`;

// The sine is never 2, so the turns change nothing but the time.
const shader = (turnsOfC) => `
  @group(0) @binding(0) var<storage, read_write> value: f32;
  fn spin(turns: i32) {
    var x = value;
    for (var turn = 0; turn < turns; turn++) { x = sin(x + 1); }
    if (x == 2) { value = x; }
  }
  ${[...'abcde'].map((name) => `@compute @workgroup_size(1) fn ${name}() { spin(${name === 'c' ? turnsOfC : 1}); }`).join('\n')}`;

test('a slowdown planted in one of five kernels of a file, which share a pass, is put down to that one', async () => {
  const files = (folder, turns) => ({ [`${folder}/index.ts`]: PLUGIN, [`${folder}/five.wgsl`]: shader(turns) });
  const cwd = writeFiles(scratchFolder(), { ...files('old', 1), ...files('new', 50_000) });
  const flags = ['--base', 'old/index.ts', '--profile', '--quick', '--json'];
  const [row] = JSON.parse((await inProcess(['ab', 'new/index.ts', ...flags], { cwd })).stdout).rows;
  const kernels = row.kernels.map(({ label, state }) => `${label[0]} ${state}`);
  expect([kernels[0], ...kernels.slice(1).sort()]).toEqual(['c changed', 'a same', 'b same', 'd same', 'e same']);
  expect(row).toMatchObject({ same_commands: false, new: { commands: { dispatches: 5 }, memory_bytes: 4 } });
});
