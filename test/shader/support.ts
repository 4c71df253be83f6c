import { makePlan } from '../../src/plan/plan.js';
import { replayers } from '../../src/protocol/recording.js';
import { defineWebGpuConstants } from '../../src/host/discovery/webgpu-constants.js';
import { shaderPlugin } from '../../src/shader/plugin.js';

defineWebGpuConstants();

const limits = {
  maxStorageBufferBindingSize: 2 ** 22,
  maxBufferSize: 2 ** 28,
  maxComputeWorkgroupsPerDimension: 65_535,
  maxComputeInvocationsPerWorkgroup: 256,
  maxTextureDimension1D: 512,
  maxTextureDimension2D: 512,
  maxTextureDimension3D: 64,
  maxTextureArrayLayers: 8,
};

export async function rowsOf(code, { files = {}, ...selection } = {}) {
  const encoded = Object.entries(files).map(([name, bytes]) => [
    name,
    { base64: Buffer.from(bytes).toString('base64') },
  ]);
  const plugin = await shaderPlugin({ stem: 'k', path: 'k.wgsl', code, files: Object.fromEntries(encoded) });
  const plan = await makePlan([{ plugin, version: '' }], selection);
  if (plan.failures[0]) throw new Error(plan.failures[0].reason);
  return plan.specializations;
}

/** What the first row would replay, on a device that compiles anything. */
export async function recordingOf(code, { state: own = {}, ...options } = {}) {
  const device = {
    limits,
    pushErrorScope() {},
    popErrorScope: async () => null,
    createShaderModule: () => ({ getCompilationInfo: async () => ({ messages: [] }) }),
  };
  const state = {
    size: 64,
    sizeIsExplicit: true,
    seed: 1,
    params: {},
    device,
    require() {},
    requireMemory() {},
    ...own,
  };
  let recording;
  replayers.set(state, async (given) => void (recording = given));
  await (await rowsOf(code, options))[0].benchmark.run(state);
  const read = (name, type) => [...new type(recording.stored.find(({ label }) => label === name).contents.buffer)];
  const [, ...workgroups] = recording.steps[0].commands.at(-2);
  const { constants } = recording.objects.find(({ kind }) => kind === 'computePipeline').descriptor.compute;
  return { ...recording, read, workgroups, constants };
}

export function npy(shape, values, { descr = '<f4', fortran = 'False' } = {}) {
  const header = `{'descr': '${descr}', 'fortran_order': ${fortran}, 'shape': (${shape}), }`.padEnd(117) + '\n';
  return Buffer.concat([Buffer.from(`\x93NUMPY\x01\x00\x76\x00${header}`, 'latin1'), new Uint8Array(values.buffer)]);
}

/** The bindings are numbered in order, and the lines come first. */
export const shader = (lines, bindings, body, rest = '') =>
  [
    ...lines.map((line) => `// ${line}`),
    ...bindings.map((binding, at) => `@group(0) @binding(${at}) var${binding};`),
    `@compute @workgroup_size(4) fn main(@builtin(global_invocation_id) id: vec3u) { let i = id.x; ${body} }`,
    rest,
  ].join('\n');

export const OUT = '<storage, read_write> out: array<f32>';

export const scale = (...lines) =>
  shader(lines, ['<uniform> n: u32', '<storage> a: array<f32>', OUT], 'if (i < n) { out[i] = 2 * a[i]; }');
