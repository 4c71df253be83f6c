// The values of all reduces and scans, and the check of their sums. It shares no code with the library's kernels.
import {
  type ElementType,
  f32,
  f64,
  half,
  i8,
  i16,
  i32,
  i64,
  i128,
  type State,
  struct,
  u8,
  u32,
  u128,
} from 'primbench';
import { type DeviceVector, HostVector } from 'primbench/primitives';
import draw from './draw.wgsl';
import { DRAWS, type Kept } from './kept.js';
import { NONE_WRONG, type Pattern, shown, vectorOf } from './pattern.js';
import ranks from './ranks.wgsl';
import source from './sums.wgsl';
import { salts, scalarsOf } from './tables.js';

export const floatPair = struct({ x: f32, y: f32 });
/** rocPRIM's integer and float types, with u32 and a struct. */
export const usualTypes: readonly ElementType[] = [i8, i16, i32, i64, i128, half, f32, f64, u32, floatPair];
export const summedTypes: readonly ElementType[] = [i8, i16, i32, i64, i128, half, f32, f64, u8, u32, u128, floatPair];

/** By a float's bytes. A sum may be off by 2^-rightBits of the exact one, and those of f64 are exact. */
const FLOATS: Readonly<Record<number, { fractionBits: number; bias: number; unitLog: number; rightBits: number }>> = {
  2: { fractionBits: 10, bias: 15, unitLog: -14, rightBits: 10 },
  4: { fractionBits: 23, bias: 127, unitLog: 0, rightBits: 16 },
  8: { fractionBits: 52, bias: 1023, unitLog: 0, rightBits: 64 },
};
const INTEGER = { fractionBits: 0, bias: 0, unitLog: 0, rightBits: 0 };

const [ROWS, BLOCK, MOST_UNITS] = [4096, 1024, 1000];
/** A sum of half soon overflows, so only about this many of its items are not zero. */
const HALVES = 256;
/** The units that an exclusive scan starts from. */
export const INITIAL = 123;

const TASKS = ['blocks', 'scan', 'runs', 'segments'] as const;

interface Task {
  readonly name: (typeof TASKS)[number];
  readonly exclusive?: boolean;
  readonly runs?: Kept;
  readonly offsets?: GPUBufferBinding;
}

type Check = () => Promise<void>;

export interface SumsOptions {
  /** The most items in one sum. Default: all. */
  readonly longest?: number;
  /** Every item is one unit, so a sum is a length. */
  readonly ones?: boolean;
}

/** Items of 0 to 1000 units, or as many as the type holds. */
export class Sums {
  readonly #pattern: Pattern<unknown>;
  readonly #scalar: ElementType;
  readonly #format: typeof INTEGER;
  readonly #rule: readonly [salt: number, threshold: number];
  readonly #units: GPUBuffer;

  constructor(
    private readonly state: State,
    readonly type: ElementType,
    readonly items: number,
    { longest = items, ones = false }: SumsOptions = {},
  ) {
    if (items >= NONE_WRONG) state.skip(`The reference takes fewer than ${NONE_WRONG} items.`);
    const scalar = (this.#scalar = scalarsOf(type)[0]?.type ?? type);
    this.#format = (scalar.layout.kind === 'float' && FLOATS[scalar.size]) || INTEGER;
    const most = scalar === i8 ? 127 : scalar === u8 ? 255 : MOST_UNITS;
    const units = Uint32Array.from({ length: ROWS }, (_, row) => (ones ? 1 : (row * (most + 1)) / ROWS));
    const [salt, share] = [salts(state.seed).data, scalar === half ? Math.min(1, HALVES / longest) : 1];
    this.#rule = [salt, Math.ceil(share * DRAWS)];
    this.#units = state.buffer(units);
    const table = new HostVector(
      type,
      Array.from(units, (count) => this.valueOf(count)),
    );
    this.#pattern = { table, salt, share };
  }

  /** The items, in a new vector. */
  write(): DeviceVector<unknown> {
    return vectorOf(this.state, this.items, this.#pattern);
  }

  /** The element of that many units. Each further field of a struct has twice as many. */
  valueOf(units: number): unknown {
    const fields = scalarsOf(this.type).map((_, field) => units * 2 ** (field + this.#format.unitLog));
    return this.type.convert('fields' in this.type.layout ? fields : fields[0]);
  }

  #run(
    task: Task,
    [first, end]: readonly [number, number],
    reported: number,
    buffers: (GPUBuffer | GPUBufferBinding)[],
  ): void {
    const { state, type } = this;
    const { name, exclusive = false, runs, offsets } = task;
    const { fractionBits, bias, unitLog, rightBits } = this.#format;
    const input = [...this.#rule, Number(exclusive), this.items, runs?.count ?? 0];
    const layout = [this.#scalar.size, scalarsOf(type).length, fractionBits, bias + unitLog, rightBits];
    const job = state.buffer(Uint32Array.of(TASKS.indexOf(name), first, end, ...input, ...layout, reported));
    const threads = name === 'blocks' || name === 'scan' ? (end - first) / BLOCK + 1 : end - first;
    const bindings = [job, this.#units, ...buffers, runs?.masks ?? this.#units, runs?.starts ?? offsets ?? this.#units];
    state.stream.dispatch(state.kernel(draw + ranks + source), bindings, Math.ceil(threads / 256));
  }

  /** The units before each block, from `initial` on, and then those of all. */
  async #starts(initial: number): Promise<BigUint64Array> {
    const { state, items } = this;
    const blocks = state.buffer(8 * (Math.ceil(items / BLOCK) + 1));
    this.#run({ name: 'blocks' }, [0, items], 0, [blocks, this.#units, state.buffer(16)]);
    let total = BigInt(initial);
    return (await state.read(blocks, BigUint64Array)).map((units) => (total += units) - units);
  }

  /** A check that `output` has the sum of all items. */
  async totalCheck(output: DeviceVector<unknown>): Promise<Check> {
    const units = Number((await this.#starts(0)).at(-1));
    const { unitLog, rightBits } = this.#format;
    const isRight = (value: unknown, field: number): boolean => {
      const exact = units * 2 ** (field + unitLog);
      if (rightBits === 0) return value === this.#scalar.convert(exact);
      return Math.abs(Number(value) - exact) <= exact * 2 ** -rightBits;
    };
    return async () => {
      const actual = await output.at(0);
      if ((typeof actual === 'object' ? Object.values(actual ?? {}) : [actual]).every(isRight)) return;
      throw new Error(`The sum is ${shown(actual)}, expected ${shown(this.valueOf(units))}.`);
    };
  }

  /** A check that `output` has the running sums of each run: up to each item or, given `initial` units, those and all before it. */
  scanCheck(output: DeviceVector<unknown>, initial?: number, runs?: Kept): Promise<Check> {
    return this.#check({ name: 'scan', exclusive: initial !== undefined, runs }, output, this.items, initial);
  }

  /** A check that `output` starts with the sum of each run. */
  runsCheck(output: DeviceVector<unknown>, runs: Kept): Promise<Check> {
    return this.#check({ name: 'runs', runs }, output, runs.count);
  }

  /** The same for the segments between `offsets`, which have one chunk. */
  segmentsCheck(output: DeviceVector<unknown>, offsets: DeviceVector<number>): Promise<Check> {
    return this.#check({ name: 'segments', offsets: offsets.chunks[0] }, output, offsets.length - 1);
  }

  async #check(task: Task, output: DeviceVector<unknown>, length: number, initial = 0): Promise<Check> {
    const { state } = this;
    const starts = state.buffer(await this.#starts(initial));
    const judge = async (reported: number): Promise<Uint32Array> => {
      const verdict = state.buffer(Uint32Array.of(0, 0, NONE_WRONG, 0));
      for (const chunk of output.chunks.filter(({ first }) => first < length)) {
        this.#run(task, [chunk.first, Math.min(length, chunk.first + chunk.length)], reported, [
          starts,
          chunk,
          verdict,
        ]);
      }
      return state.read(verdict, Uint32Array);
    };
    return async () => {
      const [, , wrong = 0] = await judge(NONE_WRONG);
      if (wrong === NONE_WRONG) return;
      const [low = 0, high = 0] = await judge(wrong);
      const expected = this.valueOf(low + high * 2 ** 32);
      throw new Error(`output[${wrong}] is ${shown(await output.at(wrong))}, expected ${shown(expected)}.`);
    };
  }
}
