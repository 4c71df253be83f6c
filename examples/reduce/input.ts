import { MiB, type State } from 'primbench';
import inputSource from './input.wgsl';
import type { Part } from './reduce.js';

/** MurmurHash3's finaliser. */
function hash(index: number): number {
  let bits = Math.imul(index ^ (index >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return bits ^ (bits >>> 16);
}

/** Makes seeded random items on the device, in as many buffers as its limits call for. */
export function makeInput(state: State, type: 'u32' | 'f32', items: number, mostBytes: number): Part[] {
  const { maxBufferSize, maxStorageBufferBindingSize } = state.device.limits;
  // SwiftShader refuses a buffer of exactly its limit.
  const itemsPerPart = 4 * Math.floor(Math.min(maxBufferSize - MiB, maxStorageBufferBindingSize, mostBytes) / 16);
  const kernel = state.kernel(inputSource);
  const parts: Part[] = [];
  for (let first = 0; first < items; first += itemsPerPart) {
    const count = Math.min(itemsPerPart, items - first);
    const buffer = state.buffer(16 * Math.ceil(count / 4));
    const source = state.buffer(Uint32Array.of(hash(state.seed) + first, Number(type === 'f32')));
    state.stream.dispatch(kernel, [source, buffer], Math.min(Math.ceil(count / 256), 4096));
    parts.push({ buffer, items: count });
  }
  return parts;
}

/**
 * The sum of that input, worked out on the host. The floats are ±0.5, ±1.5 … ±7.5, whose partial sums stay far below
 * 2^23 and so are exact in any order. The check therefore needs no tolerance, and one lost item fails it.
 */
export function expectedSum(seed: number, type: 'u32' | 'f32', items: number): number {
  const start = hash(seed);
  let sum = 0;
  if (type === 'u32') for (let index = 0; index < items; index++) sum = (sum + hash((start + index) | 0)) >>> 0;
  else for (let index = 0; index < items; index++) sum += (hash((start + index) | 0) >>> 28) - 7.5;
  return sum;
}
