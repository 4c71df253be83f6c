import { Buffer } from '@luma.gl/core';
import {
  GPUCommandGraph,
  GPUCompaction,
  GPUHistogram,
  GPUReduction,
  GPUScan,
  GPUSort,
  type GraphDataView,
} from '@luma.gl/gpgpu/gpu-core';
import { WebGPUDevice } from '@luma.gl/webgpu';
import type { Stream } from 'primbench';
import type { DeviceVector } from 'primbench/primitives';
import { bufferOf } from './buffers.js';

export type Buffers = Record<'input' | 'flags' | 'output' | 'count', GPUBuffer>;
export type SortBuffers = Record<'keys' | 'values' | 'outputKeys' | 'outputValues', GPUBuffer>;
type Call = (stream: Stream) => void;
type Vector = DeviceVector<unknown>;
type View = (id: string, buffer: GPUBuffer, length: number) => GraphDataView<'uint32'>;

// luma.gl expects a browser and an adapter. For compute work it only reads a few facts from them.
function wrap(device: GPUDevice): WebGPUDevice {
  // Dawn has subgroup_id, and told so, luma.gl takes its subgroup scan on a device with subgroups.
  const gpu = { getPreferredCanvasFormat: () => 'rgba8unorm', wgslLanguageFeatures: ['subgroup_id'] };
  Object.defineProperty(globalThis, 'navigator', { value: { gpu }, configurable: true });
  const { features, limits, adapterInfo: info } = device;
  return new WebGPUDevice({}, device, { features, limits, info } as GPUAdapter, info);
}

/** Compiles luma.gl's graph, which also allocates its scratch buffers, and gives the call that records it. */
function callOf(gpuDevice: GPUDevice, make: (view: View) => Pick<GPUScan, 'addToGraph'>): Call {
  const device = wrap(gpuDevice);
  const graph = new GPUCommandGraph(device);
  make((id, handle, length) => {
    const descriptor = { id, byteLength: handle.size, usage: Buffer.STORAGE };
    const imported = graph.importBuffer(descriptor, device.createBuffer({ ...descriptor, handle }));
    return graph.createDataView(imported, { format: 'uint32', length });
  }).addToGraph(graph);
  const compiled = graph.compile();
  return (stream) =>
    void compiled.encode(device.createCommandEncoder({ handle: stream.encoder }), { parameters: undefined });
}

export function lumaCompaction(device: GPUDevice, buffers: Buffers, items: number): Call {
  return callOf(device, (view) => {
    const of = (id: keyof Buffers, length = items): ReturnType<View> => view(id, buffers[id], length);
    return new GPUCompaction({ input: of('input'), flags: of('flags'), output: of('output'), count: of('count', 1) });
  });
}

export function lumaSort(device: GPUDevice, buffers: SortBuffers, items: number): Call {
  return callOf(device, (view) => {
    const of = (id: keyof SortBuffers): ReturnType<View> => view(id, buffers[id], items);
    return new GPUSort({
      keys: of('keys'),
      values: of('values'),
      outputKeys: of('outputKeys'),
      outputValues: of('outputValues'),
    });
  });
}

function endsOf(
  view: View,
  input: Vector,
  output: Vector,
  outputs: number,
): Record<'input' | 'output', ReturnType<View>> {
  return { input: view('input', bufferOf(input), input.length), output: view('output', bufferOf(output), outputs) };
}

export function lumaScan(input: Vector, output: Vector): Call {
  return callOf(
    input.device,
    (view) => new GPUScan({ ...endsOf(view, input, output, input.length), mode: 'inclusive' }),
  );
}

export function lumaReduce(input: Vector, output: Vector): Call {
  return callOf(input.device, (view) => new GPUReduction({ ...endsOf(view, input, output, 1), operation: 'sum' }));
}

export function lumaHistogram(input: Vector, output: Vector, bins: number, end: number): Call {
  return callOf(input.device, (view) => new GPUHistogram({ ...endsOf(view, input, output, bins), domain: [0, end] }));
}
