import { Buffer } from '@luma.gl/core';
import { GPUCommandGraph, GPUCompaction, type GraphDataView } from '@luma.gl/gpgpu/gpu-core';
import { WebGPUDevice } from '@luma.gl/webgpu';
import type { Stream } from 'primbench';

export type Buffers = Record<'input' | 'flags' | 'output' | 'count', GPUBuffer>;

// luma.gl expects a browser and an adapter. For compute work it only reads a few facts from them.
function wrap(device: GPUDevice): WebGPUDevice {
  // Dawn has subgroup_id, and told so, luma.gl takes its subgroup scan on a device with subgroups.
  const gpu = { getPreferredCanvasFormat: () => 'rgba8unorm', wgslLanguageFeatures: ['subgroup_id'] };
  Object.defineProperty(globalThis, 'navigator', { value: { gpu }, configurable: true });
  const { features, limits, adapterInfo: info } = device;
  return new WebGPUDevice({}, device, { features, limits, info } as GPUAdapter, info);
}

/** Compiles luma.gl's graph, which also allocates its scratch buffers, and gives the call that records it. */
export function lumaCompaction(gpuDevice: GPUDevice, buffers: Buffers, items: number): (stream: Stream) => void {
  const device = wrap(gpuDevice);
  const graph = new GPUCommandGraph(device);
  const view = (id: keyof Buffers, length = items): GraphDataView<'uint32'> => {
    const descriptor = { id, byteLength: buffers[id].size, usage: Buffer.STORAGE };
    const imported = graph.importBuffer(descriptor, device.createBuffer({ ...descriptor, handle: buffers[id] }));
    return graph.createDataView(imported, { format: 'uint32', length });
  };
  const views = { input: view('input'), flags: view('flags'), output: view('output'), count: view('count', 1) };
  new GPUCompaction(views).addToGraph(graph);
  const compiled = graph.compile();
  return (stream) =>
    void compiled.encode(device.createCommandEncoder({ handle: stream.encoder }), { parameters: undefined });
}
