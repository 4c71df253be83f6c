// The vectors of one select or partition, the bytes that it must move, and its check.
import { type ElementType, type Params, type State, u32 } from 'primbench';
import { DeviceVector, discardIterator, type ElementIterator, Workspace } from 'primbench/primitives';
import { findKept, type KeepRule, type Kept } from './kept.js';
import { type Order, orderOf } from './order.js';
import { expectPattern, type Pattern, poisonOf, vectorOf, writePattern } from './pattern.js';
import { salts, scalarsOf } from './tables.js';

/** An item of this many bytes is a load of its own, which a select can leave out. */
const LARGE_ITEM = 16;

function bytesReadOfDropped(type: ElementType, decides: boolean): number {
  if (!decides) return type.size < LARGE_ITEM ? type.size : 0;
  return type.size <= LARGE_ITEM ? type.size : scalarsOf(type).reduce((sum, scalar) => sum + scalar.type.size, 0);
}

export interface Column {
  readonly first: ElementIterator<unknown>;
  readonly last: ElementIterator<unknown>;
  readonly output: ElementIterator<unknown>;
  /** For the items that are not kept. A select discards them. */
  readonly rejected: ElementIterator<unknown>;
}

export class Setup {
  readonly #workspace = new Workspace();
  readonly #count: DeviceVector<number>;
  readonly #outputs: { label: string; vector: DeviceVector<unknown>; expected: Pattern<unknown> & { kept: Kept } }[] =
    [];

  constructor(
    private readonly state: State,
    private readonly items: number,
    private readonly kept: Kept,
    /** The other items, if they have an output too. */
    private readonly others?: Kept,
  ) {
    this.#count = new DeviceVector(state.device, u32, 1);
    state.addWrites(u32, 1);
    state.test(() => this.#check(), { reset: () => this.#poison() });
  }

  /** Read in each call, so that one set-up can serve several variants. */
  get options(): { workspace: Workspace; config: Params } {
    return { workspace: this.#workspace, config: this.state.params };
  }

  get count(): ElementIterator<number> {
    return this.#count.begin();
  }

  /** An input that only decides. */
  decider(pattern: Pattern<unknown>): DeviceVector<unknown> {
    this.state.addReads(pattern.table.type, this.items);
    return vectorOf(this.state, this.items, { ...pattern, kept: this.kept });
  }

  /** An input whose kept items must arrive in an output. */
  column(label: string, pattern: Pattern<unknown>, { decides = false } = {}): Column {
    const { state, items, kept, others } = this;
    const { type } = pattern.table;
    const moved = others ? items : kept.count;
    state.addReads(type, moved);
    state.addReads({ size: 1 }, (items - moved) * bytesReadOfDropped(type, decides));
    state.addWrites(type, moved);

    const input = vectorOf(state, items, { ...pattern, kept });
    const output = this.#output(label, { ...pattern, kept });
    const rejected = others ? this.#output('rejected', { ...pattern, kept: others }) : discardIterator();
    return { first: input.begin(), last: input.end(), output, rejected };
  }

  #output(label: string, pattern: Pattern<unknown> & { kept: Kept }): ElementIterator<unknown> {
    const vector = new DeviceVector(this.state.device, pattern.table.type, this.items);
    this.#outputs.push({ label, vector, expected: { ...pattern, compacted: true } });
    return vector.begin();
  }

  #poison(): void {
    writePattern(this.state, this.#count, poisonOf(u32));
    for (const { vector } of this.#outputs) writePattern(this.state, vector, poisonOf(vector.type));
  }

  async #check(): Promise<void> {
    const { state, items, kept } = this;
    const [count] = await state.read(this.#count.chunks[0]?.buffer as GPUBuffer, Uint32Array, 1);
    if (count !== kept.count) throw new Error(`The count is ${count}, expected ${kept.count}.`);
    for (const { label, vector, expected } of this.#outputs) {
      await expectPattern(state, label, vector, expected, [0, expected.kept.count]);
      await expectPattern(state, `Past the count, ${label}`, vector, poisonOf(vector.type), [
        expected.kept.count,
        items,
      ]);
    }
  }
}

export interface Problem {
  readonly probability: number;
  readonly order: Order;
  readonly salts: ReturnType<typeof salts>;
  /** Fixes which items stay, by draws with the salt `keep`. */
  keep(rule: Omit<KeepRule, 'salt'>): Promise<Setup>;
}

export function problemOf(
  state: State,
  items: number,
  { probability, input_order }: { probability: number; input_order: string },
  { twoWay = false } = {},
): Problem {
  const [seeds, order] = [salts(state.seed), orderOf(input_order, items)];
  async function keep(rule: Omit<KeepRule, 'salt'>): Promise<Setup> {
    const find = (inverted: boolean): Promise<Kept> =>
      findKept(state, items, { ...rule, salt: seeds.keep, order, inverted });
    return new Setup(state, items, await find(false), twoWay ? await find(true) : undefined);
  }
  return { probability, order, salts: seeds, keep };
}
