import { expect, it } from 'vitest';
import { counting, measured } from '../support/rows.js';

const SAMPLE = `
  @group(0) @binding(1) var image: texture_2d<f32>;
  @group(0) @binding(3) var nearest: sampler;
  @group(2) @binding(0) var copy: texture_storage_2d<rgba8unorm, write>;
  @group(2) @binding(1) var<storage, read_write> count: atomic<u32>;
  @compute @workgroup_size(3, 2) fn main(@builtin(local_invocation_id) id: vec3u) {
    textureStore(copy, id.xy, textureSampleLevel(image, nearest, (vec2f(id.xy) + 0.5) / vec2f(3, 2), 0).bgra);
    atomicAdd(&count, 1u);
  }`;

const reasonOf = async (body) => (await measured(counting(body))).reason;

it('dispatches with holes, several groups, textures and samplers, and reads a texture without padding', async () => {
  const texels = Uint8Array.from({ length: 24 }, (_, at) => at);
  const seen = await reasonOf(async (state, { counter, value }) => {
    const { device } = state;
    const { TEXTURE_BINDING, STORAGE_BINDING, COPY_DST, COPY_SRC } = GPUTextureUsage;
    const [image, copy] = [TEXTURE_BINDING | COPY_DST, STORAGE_BINDING | COPY_SRC].map((usage) =>
      device.createTexture({ size: [3, 2], format: 'rgba8unorm', usage }),
    );
    device.queue.writeTexture({ texture: image }, texels, { bytesPerRow: 12 }, [3, 2]);
    state.stream.dispatch(
      state.kernel(SAMPLE),
      [[null, image, undefined, device.createSampler()], [], [copy.createView(), counter]],
      1,
    );
    state.skip(
      JSON.stringify([
        [...(await state.read(copy, Uint8Array))],
        [...(await state.read(copy, Uint8Array, 2))],
        await value(),
      ]),
    );
  });
  expect(JSON.parse(seen)).toEqual([[...texels].map((byte) => byte + [2, 0, -2, 0][byte % 4]), [2, 1], 6]);
});

it.each([
  [(buffer) => buffer, 'takes its bindings as an array'],
  [(buffer) => [[buffer], buffer], 'a list for each'],
  [() => [Uint32Array.of(1)], 'state.buffer(data) makes a buffer'],
  [() => [7], 'not 7'],
])('says what is wrong with the bindings %s', async (bindings, message) => {
  expect(
    await reasonOf((state, { counter }) => state.stream.dispatch(state.kernel(SAMPLE), bindings(counter), 1)),
  ).toContain(message);
});

it.each([
  ['rgba8unorm', 4, 'COPY_SRC'],
  ['depth24plus', 1, 'cannot read the format depth24plus'],
])('says why it cannot read a texture of %s with the usage %d', async (format, usage, message) => {
  expect(
    await reasonOf((state) => state.read(state.device.createTexture({ size: [1, 1], format, usage }), Uint8Array)),
  ).toContain(message);
});
