// The input of a top k and its check, by a kernel that shares nothing with the library.
import type { State } from 'primbench';
import { DeviceVector } from 'primbench/primitives';
import draw from '../support/draw.wgsl';
import scalars from '../support/keys.wgsl';
import { NONE_WRONG, shown } from '../support/pattern.js';
import { type Items, kindOf } from '../support/sorted.js';
import source from './reference.wgsl';

export interface Problem extends Items {
  readonly rows: number;
  readonly rowLength: number;
  readonly k: number;
  /** Whether the keys differ only in their lowest 8 bits. */
  readonly sharesHighBits: boolean;
}

type Chunk = DeviceVector<unknown>['chunks'][number];

/** The positions of one dispatch, and the chunks that have them. */
interface Stretch {
  readonly first: number;
  readonly end: number;
  readonly items?: Chunk;
  readonly indices?: Chunk;
  readonly indexBefore?: number;
}

const TASKS = ['write', 'check in turn', 'count'] as const;

/** Gives the buffer that gets the first wrong position or row. */
function dispatch(
  state: State,
  { type, draws, salt, order, rowLength, k, sharesHighBits }: Problem,
  task: (typeof TASKS)[number],
  stretches: readonly Stretch[],
  tallies = state.buffer(8),
): GPUBuffer {
  const firstWrong = state.buffer(Uint32Array.of(NONE_WRONG));
  const keys = [rowLength, k, Number(sharesHighBits), type.size, kindOf(type), draws, salt];
  for (const { first, end, items, indices, indexBefore = 0 } of stretches) {
    const places = [first, end, items?.first ?? 0, indices?.first ?? 0, indexBefore];
    const job = state.buffer(Uint32Array.of(...order, TASKS.indexOf(task), ...places, ...keys, 0));
    const bindings = [job, items ?? state.buffer(4), indices ?? job, firstWrong, tallies];
    state.stream.dispatch(state.kernel(draw + scalars + source), bindings, Math.ceil((end - first) / 1024));
  }
  return firstWrong;
}

export function inputOf(state: State, problem: Problem): DeviceVector<unknown> {
  const input = new DeviceVector(state.device, problem.type, problem.rows * problem.rowLength);
  const stretches = input.chunks.map((items) => ({ first: items.first, end: items.first + items.length, items }));
  dispatch(state, problem, 'write', stretches);
  return input;
}

/** Throws unless the outputs have the greatest keys of each row in order, and of equals the earliest. */
export async function expectTopK(
  state: State,
  problem: Problem,
  keys: DeviceVector<unknown>,
  found: DeviceVector<number>,
): Promise<void> {
  const { rows, rowLength, k } = problem;
  const tallies = state.buffer(new Uint32Array(2 * rows));
  async function firstWrong(task: (typeof TASKS)[number], stretches: readonly Stretch[]): Promise<number> {
    return (await state.read(dispatch(state, problem, task, stretches, tallies), Uint32Array))[0] ?? 0;
  }

  const stretches: Stretch[] = [];
  for (const indices of found.chunks) {
    const indexBefore = indices.first > 0 ? await found.at(indices.first - 1) : 0;
    for (const items of keys.chunks) {
      const first = Math.max(items.first, indices.first);
      const end = Math.min(rows * k, items.first + items.length, indices.first + indices.length);
      if (first < end) stretches.push({ first, end, items, indices, indexBefore });
    }
  }
  const at = await firstWrong('check in turn', stretches);
  if (at !== NONE_WRONG) {
    throw new Error(
      `keys[${at}] is ${shown(await keys.at(at))} with the index ${await found.at(at)}, ` +
        'which is no item of its row, or is out of order.',
    );
  }
  const row = await firstWrong('count', [{ first: 0, end: rows * rowLength }]);
  if (row !== NONE_WRONG) throw new Error(`The top ${k} of row ${row} lacks an item that comes before its last.`);
}
