// What the steps of a top k share: the rows that they read, and how they are dispatched.
import type { Operand } from '../../codegen/shape.js';
import type { ElementType } from '../../elements/element-type.js';
import { u32 } from '../../elements/integers.js';
import type { Range } from '../../iterators/ranges.js';
import type { Sequence } from '../../iterators/sequence.js';
import { Arguments, type Resource } from '../../launch/arguments.js';
import type { Call } from '../../launch/call.js';
import type { Generator } from '../../launch/kernels.js';
import { bindable } from '../begin.js';
import type { TopKConfig } from './config.js';
import { entryWords, type TopKShape, type Variant } from './kernels.js';

/** Items in one chunk: some rows, of which the last may be shorter, or a piece of one. */
export interface Batch extends Range {
  readonly rowLength: number;
  /** From a row's first item here to the row's end. */
  readonly distance: number;
}

/** Rows of entries, as entries.wgsl explains them. See rows.wgsl for where they come from. */
export interface Rows {
  readonly rows: number;
  readonly length: number;
  /** Their words. */
  readonly stored?: Sequence;
  readonly batch?: Batch;
  readonly blockBits?: number;
  /** Where each row is two sorted runs: the length of the first. */
  readonly split?: number;
}

export type Stored = Rows & { readonly stored: Sequence };
export type Outputs = readonly [keys: Sequence, indices: Sequence];

/** A range of the call's outputs. */
export interface Results extends Range {
  readonly outputs: Outputs;
}

export interface Step extends Variant {
  readonly from: Rows;
  readonly to?: Stored | Results;
  readonly workgroups: number;
  readonly numbers: Readonly<Record<string, number>>;
  readonly states?: Resource;
}

/** So many rows keep a large GPU busy with a small workgroup each. */
export const MANY_ROWS = 256;

export class Search {
  readonly type: ElementType;
  readonly words: number;
  /** The entries that a workgroup sorts. */
  readonly tile: number;

  /** `whole` is the length of the call's rows. */
  constructor(
    readonly call: Call,
    readonly config: TopKConfig,
    readonly input: Sequence,
    readonly whole: number,
    private readonly smallest: boolean,
  ) {
    this.type = input.type;
    this.words = entryWords(input.type);
    this.tile = config.bs * config.ipt;
  }

  /**
   * For a kernel that loops over a row. A few long rows get many threads each. Fetching the code takes much of a short
   * run, so few loads are unrolled.
   */
  streaming({ rows, length }: Rows): Required<Pick<Variant, 'threads' | 'items'>> {
    const { call, config } = this;
    const isWide = !call.standsIn && rows < MANY_ROWS && length > 2048;
    return { threads: isWide ? config.wide : call.traits.usualThreads, items: Math.ceil(8 / this.words) };
  }

  scratch(purpose: string, rows: number, length: number): Stored {
    const { call } = this;
    const words = this.words * (rows * length || 1);
    return {
      rows,
      length,
      stored: bindable(call, 'words of results', call.scratch.vector(purpose, u32, words), words),
    };
  }

  dispatch(kernel: Generator<TopKShape>, { from, to, workgroups, numbers, states, ...variant }: Step): void {
    const { call, type } = this;
    const { rows, length, stored, batch, blockBits } = from;
    const all = {
      rows,
      length,
      flip: this.smallest ? 256 ** Math.min(4, type.size) - 1 : 0,
      ...(batch && { row_length: batch.rowLength, distance: batch.distance }),
      ...(blockBits && { block_bits: blockBits }),
      ...(to && 'outputs' in to && { whole: this.whole }),
      ...numbers,
    };
    const wordsOf = (entries: Rows): Range => ({ start: 0, count: this.words * (entries.rows * entries.length || 1) });
    for (let first = 0; first < workgroups; first += call.traits.mostWorkgroups) {
      const args = new Arguments();
      args.parameter('first_workgroup', first);
      for (const [name, value] of Object.entries(all)) args.parameter(name, value);
      if (states) args.atomics('states', states);
      const written = (): Operand[] => {
        if (!to || 'stored' in to) return to ? [args.output(to.stored, wordsOf(to))] : [];
        return to.outputs.map((output) => args.output(output, { start: to.start, count: to.count, singly: true }));
      };
      const shape = {
        ...variant,
        type,
        input: batch && args.operand(this.input, { start: batch.start, count: batch.count, singly: !variant.pack }),
        limit: batch && args.count(batch, call.limit),
        stored: stored && args.operand(stored, wordsOf({ rows, length: length >>> (blockBits ?? 0) })),
        outputs: written(),
      };
      call.dispatch(kernel, args, shape, Math.min(workgroups - first, call.traits.mostWorkgroups));
    }
  }
}
