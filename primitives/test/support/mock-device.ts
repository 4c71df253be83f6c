import { BEST_KERNELS_ONLY } from '../../src/support/best-kernels.js';
import { traitsOf } from '../../src/tuning/traits.js';

const nothing = () => {};
const opaque = () => ({});

/** What a page gets without asking. */
const DEFAULT_LIMITS = {
  maxBufferSize: 2 ** 28,
  maxStorageBufferBindingSize: 2 ** 27,
  maxStorageBuffersPerShaderStage: 8,
  maxComputeInvocationsPerWorkgroup: 256,
  maxComputeWorkgroupSizeX: 256,
  maxComputeWorkgroupStorageSize: 16_384,
  maxImmediateSize: undefined,
};

/**
 * A device that runs nothing. It keeps each shader, the labels of the pipelines that a caller has `blocked` for, and the
 * source that each dispatch has `used`. It is an NVIDIA card without tuned tables, a 'hopper', or another maker's with
 * the 'default' limits and no features.
 */
export function mockDevice(kind: 'nvidia' | 'hopper' | 'default' = 'nvidia', { standIns = false } = {}) {
  const [shaders, blocked, used] = [[], [], []];
  const isDefault = kind === 'default';
  const pass = {
    setPipeline: ({ compute }) => used.push(compute.module.code),
    setBindGroup: nothing,
    setImmediates: nothing,
    dispatchWorkgroups: nothing,
    end: nothing,
  };
  const encoder = { beginComputePass: () => pass, clearBuffer: nothing, copyBufferToBuffer: nothing, finish: opaque };
  const device = {
    ...(!standIns && { [BEST_KERNELS_ONLY]: true }),
    adapterInfo: {
      vendor: isDefault ? 'mock' : 'nvidia',
      architecture: kind === 'hopper' ? kind : 'mock',
      device: '',
      description: '',
      isFallbackAdapter: false,
      subgroupMinSize: 32,
      subgroupMaxSize: 32,
    },
    features: new Set(isDefault ? [] : ['subgroups']),
    limits: {
      maxBufferSize: 2 ** 30,
      maxStorageBufferBindingSize: 2 ** 30,
      maxStorageBuffersPerShaderStage: 16,
      maxComputeInvocationsPerWorkgroup: 1024,
      maxComputeWorkgroupSizeX: 1024,
      maxComputeWorkgroupStorageSize: 49_152,
      maxComputeWorkgroupsPerDimension: 65_535,
      maxImmediateSize: 64,
      minStorageBufferOffsetAlignment: 256,
      minUniformBufferOffsetAlignment: 256,
      ...(isDefault && DEFAULT_LIMITS),
    },
    queue: Object.create({ submit: nothing, writeBuffer: nothing }),
    createBuffer: ({ size, usage }) => ({ size, usage, destroy: nothing }),
    createShaderModule: (shader) => (shaders.push(shader), shader),
    createBindGroup: opaque,
    createBindGroupLayout: opaque,
    createPipelineLayout: opaque,
    createComputePipeline: (pipeline) => (blocked.push(pipeline.label), pipeline),
    createComputePipelineAsync: async (pipeline) => pipeline,
    createCommandEncoder: () => encoder,
    destroy: nothing,
    pushErrorScope: nothing,
    popErrorScope: async () => null,
  };
  return { device, shaders, blocked, used };
}

/** Lets the library, which looks only once, see a new device on that platform, and in Deno or not. */
export function onPlatform(device, platform, isDeno = false) {
  const real = Object.getOwnPropertyDescriptor(process, 'platform');
  Object.defineProperty(process, 'platform', { value: platform });
  if (isDeno) globalThis.Deno = {};
  traitsOf(device);
  Object.defineProperty(process, 'platform', real);
  delete globalThis.Deno;
  return device;
}

export function mockDeviceOn(platform, isDeno) {
  const mock = mockDevice('default');
  return { ...mock, device: onPlatform(mock.device, platform, isDeno) };
}
