// One select's vectors, the bytes that it must move, and its check.
import { type ElementType, type Params, type State, u32 } from 'primbench';
import { DeviceVector, type ElementIterator, Workspace } from 'primbench/primitives';
import { findKept, type KeepRule, type Kept } from '../support/kept.js';
import { expectPattern, type Pattern, poisonOf, vectorOf, writePattern } from '../support/pattern.js';
import { salts, scalarsOf } from '../support/tables.js';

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
}

export class Setup {
  readonly #workspace = new Workspace();
  readonly #count: DeviceVector<number>;
  readonly #outputs: { label: string; vector: DeviceVector<unknown>; expected: Pattern<unknown> }[] = [];

  constructor(
    private readonly state: State,
    private readonly items: number,
    private readonly kept: Kept,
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
    const { state, items, kept } = this;
    const { type } = pattern.table;
    state.addReads(type, kept.count);
    state.addReads({ size: 1 }, (items - kept.count) * bytesReadOfDropped(type, decides));
    state.addWrites(type, kept.count);

    const input = vectorOf(state, items, { ...pattern, kept });
    const vector = new DeviceVector(state.device, type, items);
    this.#outputs.push({ label, vector, expected: { ...pattern, kept, compacted: true } });
    return { first: input.begin(), last: input.end(), output: vector.begin() };
  }

  #poison(): void {
    writePattern(this.state, this.#count, poisonOf(u32));
    for (const { vector } of this.#outputs) writePattern(this.state, vector, poisonOf(vector.type));
  }

  async #check(): Promise<void> {
    const { state, items, kept } = this;
    const count = await this.#count.at(0);
    if (count !== kept.count) throw new Error(`The count is ${count}, expected ${kept.count}.`);
    for (const { label, vector, expected } of this.#outputs) {
      await expectPattern(state, label, vector, expected, [0, count]);
      await expectPattern(state, `Past the count, ${label}`, vector, poisonOf(vector.type), [count, items]);
    }
  }
}

export interface Problem {
  readonly probability: number;
  readonly salts: ReturnType<typeof salts>;
  /** Fixes which items stay, by draws with the salt `keep`. */
  keep(rule: Omit<KeepRule, 'salt'>): Promise<Setup>;
}

export function problemOf(state: State, items: number, probability: number): Problem {
  const seeds = salts(state.seed);
  return {
    probability,
    salts: seeds,
    keep: async (rule) => new Setup(state, items, await findKept(state, items, { ...rule, salt: seeds.keep })),
  };
}
