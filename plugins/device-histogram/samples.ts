// A histogram's input, and its check. The expected counts come from a plain kernel.
import { type ElementType, type State, u32 } from 'primbench';
import { countingIterator, DeviceVector, type ElementIterator, transform } from 'primbench/primitives';
import draw from '../support/draw.wgsl';
import { orderOf } from '../support/order.js';
import { NONE_WRONG, testOutput } from '../support/pattern.js';
import { salts } from '../support/tables.js';
import reference from './reference.wgsl';
import samples from './samples.wgsl';

/** Bins that are `scale` wide, from 0 on. */
export interface Samples {
  readonly type: ElementType;
  readonly bins: number;
  readonly scale: number;
  /** A sample is the AND of `draws` random words, modulo `values`. Without draws all are the middle value. */
  readonly draws: number;
  readonly values: number;
  readonly order: string;
}

const SIGNIFICANT_BITS: Readonly<Record<string, number>> = { half: 11, f32: 24 };

/** The first whole number that the type cannot hold. */
function endOf({ name, layout, size }: ElementType): number {
  if (layout.kind === 'integer') return 2 ** (8 * size - Number(layout.signed));
  return name === 'half' ? 2 ** 16 : Infinity;
}

interface Prepared {
  readonly input: DeviceVector<unknown>;
  readonly output: DeviceVector<number>;
  /** Those of the items and of the bins. */
  readonly ranges: readonly [
    ElementIterator<unknown>,
    ElementIterator<unknown>,
    ElementIterator<number>,
    ElementIterator<number>,
  ];
}

export function prepare(state: State, { type, bins, scale, draws, values, order }: Samples): Prepared {
  const items = Math.floor(state.size / type.size);
  if (items >= NONE_WRONG) state.skip(`A histogram takes fewer than ${NONE_WRONG} items.`);
  state.setItems(items);
  state.addReads(type, items);
  state.addWrites(u32, bins);
  state.requireMemory(items * type.size + 2 * bins * u32.size);

  const rule = [salts(state.seed).data, draws, Math.min(values, 256 ** type.size), SIGNIFICANT_BITS[type.name] ?? 32];
  rule.push(...orderOf(order, items));
  const [input, indices] = [new DeviceVector(state.device, type, items), countingIterator(u32)];
  const constants = Object.fromEntries(rule.map((word, index) => [`rule${index}`, [u32, word] as const]));
  const wgsl = 'sample_of(x, vec4u(rule0, rule1, rule2, rule3), vec2u(rule4, rule5))';
  const sample = { wgsl, helpers: draw + samples, constants };
  transform(indices, indices.plus(items), input.begin(), sample);

  const counts = state.buffer(4 * bins);
  const job = state.buffer(Uint32Array.of(...rule, items, scale, Math.min(bins * scale, endOf(type)), 0, 0, 0));
  state.stream.dispatch(state.kernel(draw + samples + reference), [job, counts], Math.ceil(items / 256 ** 2));
  const output = new DeviceVector(state.device, u32, bins + 1);
  testOutput(state, 'bins', output, async () => {
    const [expected, actual] = [await state.read(counts, Uint32Array), await output.toTypedArray()];
    const wrong = expected.findIndex((count, bin) => count !== actual[bin]);
    if (wrong >= 0) throw new Error(`bins[${wrong}] is ${actual[wrong]}, expected ${expected[wrong]}.`);
  });
  return { input, output, ranges: [input.begin(), input.end(), output.begin(), output.begin().plus(bins)] };
}
