import { describe, expect, it } from 'vitest';
import { logCall } from '../../src/worker/observe/call-log.js';
import { entryPointOf, factsOf } from '../../src/worker/observe/registry.js';
import { INCREMENT, testSession } from '../support/rows.js';

const TRIANGLE = `
  @vertex fn corner() -> @builtin(position) vec4f { return vec4f(); }
  @fragment fn shade() -> @location(0) vec4f { return vec4f(); }`;

describe('the log of a call', () => {
  it('holds its passes, dispatches, draws and transfers with what they bind, and nothing else', async () => {
    const { device, stream, errors } = (await testSession()).instruments.watch;
    const { STORAGE, COPY_SRC, COPY_DST } = GPUBufferUsage;
    const [a, b] = [0, 1].map(() => device.createBuffer({ size: 16, usage: STORAGE | COPY_SRC | COPY_DST }));
    const code = `override unused = 1; ${INCREMENT}`;
    const compute = { module: device.createShaderModule({ code }), constants: { unused: 2 } };
    const pipeline = await device.createComputePipelineAsync({ layout: 'auto', compute });
    const format = 'rgba8unorm';
    const texture = device.createTexture({ size: [4, 4], format, usage: GPUTextureUsage.RENDER_ATTACHMENT });
    const module = device.createShaderModule({ code: TRIANGLE });
    const bundler = device.createRenderBundleEncoder({ colorFormats: [format] });
    bundler.setPipeline(
      device.createRenderPipeline({ layout: 'auto', vertex: { module }, fragment: { module, targets: [{ format }] } }),
    );
    bundler.draw(3);
    const bundle = bundler.finish();

    let isInCall = false;
    const call = async () => {
      stream.encoder.clearBuffer(b);
      isInCall = true;
      stream.encoder.pushDebugGroup('step');
      stream.dispatch({ code, pipeline }, [a], [2, 3]);
      stream.encoder.popDebugGroup();
      stream.encoder.copyBufferToBuffer(a, 4, b, 8, 4);
      device.queue.writeBuffer(a, 0, Uint32Array.of(1));
      const colorAttachments = [{ view: texture.createView(), loadOp: 'clear', storeOp: 'store' }];
      const pass = stream.encoder.beginRenderPass({ label: 'scene', colorAttachments });
      pass.executeBundles([bundle]);
      pass.end();
      isInCall = false;
      stream.submit();
    };
    const { steps, submits } = await logCall(device, () => isInCall, call);
    await errors.check();

    expect(submits).toBe(2);
    expect(steps).toMatchObject([
      { kind: 'compute', launches: [{ debugGroups: ['step'], workgroups: [2, 3, 1], bindings: [{ group: 0 }] }] },
      { method: 'copyBufferToBuffer', source: { offset: 4 }, target: { offset: 8, size: 4 } },
      { method: 'writeBuffer' },
      { kind: 'render', label: 'scene', debugGroups: [], launches: [{ method: 'draw' }] },
    ]);
    const [dispatch, copy, , scene] = steps;
    const resources = [dispatch.launches[0].bindings[0], copy.target, scene.attachments[0]];
    expect(resources.map(({ resource }) => [a, b, texture].indexOf(resource))).toEqual([0, 1, 2]);
    expect(factsOf(dispatch.launches[0].pipeline).stages).toMatchObject([{ code, constants: { unused: 2 } }]);
    expect(entryPointOf(scene.launches[0].pipeline)).toBe('shade');
  });
});
