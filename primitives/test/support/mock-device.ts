const nothing = () => {};
const opaque = () => ({});

/** A device that runs nothing and keeps each shader's source. It is an NVIDIA card for which there are no tuned tables. */
export function mockDevice() {
  const shaders = [];
  const pass = {
    setPipeline: nothing,
    setBindGroup: nothing,
    setImmediates: nothing,
    dispatchWorkgroups: nothing,
    end: nothing,
  };
  const encoder = { beginComputePass: () => pass, clearBuffer: nothing, copyBufferToBuffer: nothing, finish: opaque };
  const device = {
    adapterInfo: {
      vendor: 'nvidia',
      architecture: 'mock',
      device: '',
      description: '',
      isFallbackAdapter: false,
      subgroupMinSize: 32,
      subgroupMaxSize: 32,
    },
    features: new Set(['subgroups']),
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
    },
    queue: Object.create({ submit: nothing, writeBuffer: nothing }),
    createBuffer: ({ size, usage }) => ({ size, usage, destroy: nothing }),
    createShaderModule: (shader) => (shaders.push(shader), {}),
    createBindGroup: opaque,
    createBindGroupLayout: opaque,
    createPipelineLayout: opaque,
    createComputePipeline: opaque,
    createCommandEncoder: () => encoder,
    pushErrorScope: nothing,
    popErrorScope: async () => null,
  };
  return { device, shaders };
}
