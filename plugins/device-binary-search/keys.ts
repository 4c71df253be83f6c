// The inputs of a search and the check of its bounds, by a kernel that searches nothing.
import type { ElementType, State } from 'primbench';
import { DeviceVector } from 'primbench/primitives';
import draw from '../support/draw.wgsl';
import { NONE_WRONG, shown } from '../support/pattern.js';
import { salts } from '../support/tables.js';
import source from './keys.wgsl';

const TASKS = ['items', 'needles', 'bounds', 'check'] as const;

export interface Problem {
  readonly type: ElementType;
  readonly items: number;
  readonly needles: number;
  readonly isSorted: boolean;
  readonly isUpper: boolean;
}

/** Does the task to the first `length` elements, the first of which has the index `origin`. Returns the first wrong index. */
function apply(
  state: State,
  { type, items, needles, isSorted, isUpper }: Problem,
  task: (typeof TASKS)[number],
  vector: DeviceVector<unknown>,
  { length = vector.length, origin = 0 } = {},
): GPUBuffer {
  // A type that cannot count that far repeats its items.
  const bits = Math.min(30, 8 * type.size - (type.layout.kind === 'float' ? 2 : 1));
  const shift = Math.max(0, Math.ceil(Math.log2(2 * items)) - bits);
  const rule = [items, shift, salts(state.seed).data, isSorted ? (2 * items) / needles : 0, Number(isUpper)];
  const { size, layout } = vector.type;
  const firstWrong = state.buffer(Uint32Array.of(NONE_WRONG));
  for (const chunk of vector.chunks.filter(({ first }) => first < length)) {
    const count = Math.min(chunk.length, length - chunk.first);
    const job = [TASKS.indexOf(task), origin + chunk.first, count, size, Number(layout.kind === 'float'), ...rule];
    const bindings = [chunk, firstWrong, state.buffer(Uint32Array.from(job))];
    state.stream.dispatch(state.kernel(draw + source), bindings, Math.ceil((count * size) / 1024));
  }
  return firstWrong;
}

export function keysOf(state: State, problem: Problem, which: 'items' | 'needles'): DeviceVector<unknown> {
  const vector = new DeviceVector(state.device, problem.type, problem[which]);
  apply(state, problem, which, vector);
  return vector;
}

/** Throws unless `output` starts with the bounds of all needles. */
export async function expectBounds(state: State, problem: Problem, output: DeviceVector<unknown>): Promise<void> {
  const verdict = apply(state, problem, 'check', output, { length: problem.needles });
  const [wrong = 0] = await state.read(verdict, Uint32Array);
  if (wrong === NONE_WRONG) return;
  const expected = new DeviceVector(state.device, output.type, 1);
  apply(state, problem, 'bounds', expected, { origin: wrong });
  throw new Error(`output[${wrong}] is ${shown(await output.at(wrong))}, expected ${shown(await expected.at(0))}.`);
}
