// A sort's input and its check. The library supplies an order of the indices, a plain kernel proves that this is the
// stable one, and outputs are held against it.
import { type ElementType, type State, u32 } from 'primbench';
import { countingIterator, DeviceVector, discardIterator, type ElementIterator } from 'primbench/primitives';
import { segmentedSortPairs, sortPairs, Workspace } from 'primbench/primitives';
import draw from './draw.wgsl';
import scalars from './keys.wgsl';
import type { Order } from './order.js';
import { NONE_WRONG, shown, testOutput } from './pattern.js';
import source from './sorted.wgsl';

/** Random items of a scalar type. Each bit is the AND of `draws` random ones, and without draws all are zero. */
export interface Items {
  readonly type: ElementType;
  readonly draws: number;
  readonly salt: number;
  readonly order: Order;
}

type Any = ElementIterator<unknown>;
type Ends = [first: Any, output: Any];

/** For keys.wgsl. */
export const kindOf = ({ layout }: ElementType): number => (layout.kind === 'integer' ? Number(layout.signed) : 2);

const TASKS = ['write', 'compare', 'prove'] as const;

export class Reference {
  readonly #order: DeviceVector<number>;
  readonly offsets: DeviceVector<number>;

  /** Each segment between two `marks` is sorted on its own. They run from 0 to `count`. */
  constructor(
    private readonly state: State,
    private readonly count: number,
    private readonly marks?: Uint32Array<ArrayBuffer>,
  ) {
    this.offsets = new DeviceVector(state.device, u32, marks ?? [0, count]);
    this.#order = new DeviceVector(state.device, u32, count);
  }

  /** Gives the first wrong position. */
  async #run(
    task: (typeof TASKS)[number],
    { type, draws, salt, order }: Items,
    vector: DeviceVector<unknown>,
  ): Promise<number> {
    const { state } = this;
    const [size, kind] = [type.size, kindOf(type)];
    const firstWrong = state.buffer(Uint32Array.of(NONE_WRONG));
    for (const entries of this.#order.chunks) {
      const before = task === 'prove' && entries.first > 0 ? await this.#order.at(entries.first - 1) : 0;
      for (const chunk of vector.chunks) {
        const first = Math.max(chunk.first, entries.first);
        const end = Math.min(chunk.first + chunk.length, entries.first + entries.length);
        if (first >= end) continue;
        const places = [first, end, chunk.first, entries.first, before, this.offsets.length - 1];
        const job = state.buffer(Uint32Array.of(...order, TASKS.indexOf(task), ...places, size, kind, draws, salt, 0));
        state.stream.dispatch(
          state.kernel(draw + scalars + source),
          [job, chunk, entries, firstWrong, ...this.offsets.chunks],
          Math.ceil((end - first) / 1024),
        );
      }
    }
    return (await state.read(firstWrong, Uint32Array))[0] ?? 0;
  }

  /** Makes an input, and an output with its check. The keys must come first. */
  async column(label: 'keys' | 'values', items: Items): Promise<Ends> {
    const { state, count } = this;
    const { type } = items;
    state.addReads(type, count);
    state.addWrites(type, count);
    const input = new DeviceVector(state.device, type, count);
    await this.#run('write', items, input);
    if (label === 'keys') await this.#orderBy(items, input);
    const output = new DeviceVector(state.device, type, count + 1);
    testOutput(state, label, output, () => this.#expectSorted(label, items, input, output));
    return [input.begin(), output.begin()];
  }

  /** Finds the order of `keys`, which are `input`, and proves it. */
  async #orderBy(keys: Items, input: DeviceVector<unknown>): Promise<void> {
    const workspace = new Workspace();
    const { offsets } = this;
    const items = [input.begin(), input.end(), countingIterator(u32)] as const;
    const outputs = [discardIterator(), this.#order.begin(), { workspace }] as const;
    if (this.marks) segmentedSortPairs(...items, offsets.begin(), offsets.end(), ...outputs);
    else sortPairs(...items, ...outputs);
    const wrong = await this.#run('prove', keys, input);
    workspace.destroy();
    if (wrong !== NONE_WRONG) throw new Error(`An argsort of the keys is not their stable order at position ${wrong}.`);
  }

  /** Throws unless `output` has every bit of the items, in that order. */
  async #expectSorted(
    label: string,
    items: Items,
    input: DeviceVector<unknown>,
    output: DeviceVector<unknown>,
  ): Promise<void> {
    const wrong = await this.#run('compare', items, output);
    if (wrong === NONE_WRONG) return;
    const from = await this.#order.at(wrong);
    const [actual, expected] = [shown(await output.at(wrong)), shown(await input.at(from))];
    throw new Error(`${label}[${wrong}] is ${actual}, expected ${expected} from position ${from}.`);
  }
}
