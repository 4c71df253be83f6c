import { show } from '../../../primitives/src/support/show.js';
import { requireOptions } from '../../api/arguments.js';
import type { CounterOptions } from '../../api/state.js';
import type { Figures } from '../../protocol/ending.js';
import { Misuse } from './errors.js';

export interface Counter extends Required<CounterOptions> {
  readonly value: number;
}

const MAX_COUNTERS = 64;
const MAX_NAME_LENGTH = 64;

/** What a benchmark declares about one call. Each method gives the misuse, if there is one. */
export class WorkCounts {
  items: number | undefined;
  bytesRead = 0;
  bytesWritten = 0;
  flops = 0;
  /** A replay may take its callback so many times for one call, with work between them that is not timed. */
  parts = 1;
  /** Of a row that was worked out from a shader or a capture. */
  remarks: Pick<Figures, 'bytes_estimated' | 'workload' | 'unverified_reason'> = {};
  readonly counters = new Map<string, Counter>();

  addBytes(
    method: 'addReads' | 'addWrites',
    type: { readonly size: number } | undefined,
    count: number,
  ): Misuse | undefined {
    const bytes = Math.round((type?.size ?? Number.NaN) * count);
    if (!Number.isSafeInteger(bytes) || bytes < 0) {
      return new Misuse(`state.${method}() takes an element type and a count of 0 or more: ${method}(u32, items).`);
    }
    this[method === 'addReads' ? 'bytesRead' : 'bytesWritten'] += bytes;
    return undefined;
  }

  addFlops(count: number): Misuse | undefined {
    if (!isFigure(count) || count < 0)
      return new Misuse(`state.addFlops() takes a count of 0 or more, not ${show(count)}.`);
    this.flops += count;
    return undefined;
  }

  setCounter(name: string, value: number, options: CounterOptions | undefined): Misuse | undefined {
    const isShort = (text: unknown): boolean => typeof text === 'string' && text.length <= MAX_NAME_LENGTH;
    const { unit = '', rate = false } = options ?? {};
    const problem = [
      (!isShort(name) || name.trim() === '') && `a name of 1 to ${MAX_NAME_LENGTH} characters, not ${show(name)}`,
      !isFigure(value) && `a finite number as the value of ${show(name)}, not ${show(value)}`,
      typeof (options ?? {}) !== 'object' && `its options as an object, not ${show(options)}`,
      !isShort(unit) && `a unit of up to ${MAX_NAME_LENGTH} characters, not ${show(unit)}`,
      typeof rate !== 'boolean' && `true or false as its rate, not ${show(rate)}`,
      !this.counters.has(name) && this.counters.size === MAX_COUNTERS && `at most ${MAX_COUNTERS} names in a row`,
    ].find(Boolean);
    if (problem)
      return new Misuse(`state.counter() takes ${problem}: counter('rays', 1e6, { unit: 'rays', rate: true }).`);
    requireOptions('state.counter', options, ['unit', 'rate']);
    this.counters.set(name, { value, unit, rate });
    return undefined;
  }
}

/** It must stay finite as a rate. */
const isFigure = (value: unknown): boolean => typeof value === 'number' && Math.abs(value) < 1e290;
