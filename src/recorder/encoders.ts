// Notes the commands of every encoder, because a bundle or a command buffer may be used long after it was made.
import { type Command, Made } from './objects.js';
import { prototypeOf, wrap } from './patch.js';
import { bytesOf, copied, copyArguments, copyDescriptor } from './shapes.js';

export interface Encoded {
  readonly device: GPUDevice;
  readonly commands: Command[];
  /** Of a bundle's encoder. */
  readonly descriptor?: object;
}

/** Of encoders, their passes and their command buffers. */
export const encoded = new WeakMap<object, Encoded>();

const ENCODERS = ['GPUCommandEncoder', 'GPUComputePassEncoder', 'GPURenderPassEncoder', 'GPURenderBundleEncoder'];

/** A capture has one form of each method that has several. */
function inOneForm(method: string, args: unknown[]): unknown[] {
  if (method === 'copyBufferToBuffer') {
    const isShort = typeof args[1] === 'object';
    const [source, from, destination, to, size] = isShort ? [args[0], 0, args[1], 0, args[2]] : args;
    return [source, from, destination, to, size ?? (source as GPUBuffer).size - Number(from)];
  }
  if (method === 'setBindGroup' && args.length > 3) {
    const [index, group, offsets, start, length] = args as [number, unknown, Uint32Array, number, number];
    return [index, group, offsets.subarray(start, start + length)];
  }
  if (method !== 'setImmediates') return args;
  const [offset, ...data] = args as [number, ...Parameters<typeof bytesOf>];
  return [offset, new Uint32Array(bytesOf(...data).slice().buffer)];
}

function wrapCommand(type: string, method: string): void {
  const beginsPass = /^begin\w+Pass$/.test(method);
  wrap<object>(type, method, (encoder, args, call) => {
    const list = encoded.get(encoder);
    if (!list) return call(...args);
    const [copies, forCall] = copied(args, () => copyArguments(method, inOneForm(method, args)));
    const result = call(...forCall);
    list.commands.push([method, ...copies]);
    if (beginsPass) encoded.set(result as object, list);
    return result;
  });
}

export function wrapEncoders(): void {
  for (const type of ENCODERS) {
    // Methods that a capture cannot hold are noted too, so that they can be named.
    for (const [name, { value }] of Object.entries(Object.getOwnPropertyDescriptors(prototypeOf(type) ?? {})))
      if (typeof value === 'function' && name !== 'constructor' && name !== 'finish') wrapCommand(type, name);
  }
  wrap<GPUDevice, unknown[], object>('GPUDevice', 'createCommandEncoder', (device, args, create) => {
    const encoder = create(...args);
    encoded.set(encoder, { device, commands: [] });
    return encoder;
  });
  wrap<GPUDevice, unknown[], object>('GPUDevice', 'createRenderBundleEncoder', (device, [given], create) => {
    const [descriptor, forCall] = copied(given, () => copyDescriptor('renderBundle', given));
    const encoder = create(forCall);
    encoded.set(encoder, { device, commands: [], descriptor });
    return encoder;
  });
  for (const type of ['GPUCommandEncoder', 'GPURenderBundleEncoder']) {
    wrap<object, unknown[], GPUObjectBase>(type, 'finish', (encoder, args, finish) => {
      const [finished, list] = [finish(...args), encoded.get(encoder)];
      if (list?.descriptor)
        new Made('renderBundle', finished, { descriptor: list.descriptor, commands: list.commands });
      else if (list) encoded.set(finished, list);
      return finished;
    });
  }
}
