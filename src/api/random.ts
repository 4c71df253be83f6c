import { refuseExtra } from '../../primitives/src/support/argument-checks.js';
import { show } from '../../primitives/src/support/show.js';
import { requireOptions } from './arguments.js';

export interface RandomOptions {
  readonly min?: number;
  readonly max?: number;
}

/** Uniform integers from `min` to `max`, both included, the same for a seed on every machine. */
export function randomU32(count: number, seed: number, options?: RandomOptions): Uint32Array;
export function randomU32(count: number, seed: number, options: RandomOptions = {}, ...extra: unknown[]): Uint32Array {
  checkArguments('randomU32', seed, options, extra);
  const { min = 0, max = 2 ** 32 - 1 } = options;
  const values = new Uint32Array(count);
  const key = mix(seed);
  for (let index = 0; index < count; index++) values[index] = min + Math.floor(share(key, index) * (max - min + 1));
  return values;
}

/** Uniform floats from `min` up to `max`, the same for a seed on every machine. */
export function randomF32(count: number, seed: number, options?: RandomOptions): Float32Array;
export function randomF32(count: number, seed: number, options: RandomOptions = {}, ...extra: unknown[]): Float32Array {
  checkArguments('randomF32', seed, options, extra);
  const { min = 0, max = 1 } = options;
  const values = new Float32Array(count);
  const key = mix(seed);
  for (let index = 0; index < count; index++) values[index] = min + share(key, index) * (max - min);
  return values;
}

function checkArguments(of: string, seed: unknown, options: unknown, extra: readonly unknown[]): void {
  const signature = `${of}(count, seed, { min, max })`;
  if (typeof seed === 'object') throw new TypeError(`${signature} takes a number as its seed, not ${show(seed)}.`);
  requireOptions(of, options, ['min', 'max']);
  refuseExtra(signature, extra);
}

function share(key: number, index: number): number {
  return mix(key + Math.imul(index + 1, 0x9e3779b9)) / 2 ** 32;
}

/** MurmurHash3's finaliser. */
function mix(word: number): number {
  let bits = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return (bits ^ (bits >>> 16)) >>> 0;
}
