import { maximum, minimum, u32 } from 'primbench/primitives';
import { type Combiner, combiner } from './combiners.js';
import { type Call, type Draft, ends } from './draft.js';
import { counter, indexType, input, output, offsetsInto } from './ranges.js';
import { keysOf } from './runs.js';
import { anyType, SCALARS, valueOf } from './types.js';

function totalOf(values: readonly unknown[], operator: Combiner, initial = operator.identity): unknown {
  return values.reduce((total, value) => operator.host(total, value), initial);
}

function startOf({ dice }: Draft, { type }: Combiner): { initial?: unknown } {
  return dice.oneIn(3) ? { initial: valueOf(type, dice) } : {};
}

const exactly = ({ dice }: Draft): { deterministic?: true } => (dice.oneIn(6) ? { deterministic: true } : {});

export function reduce(draft: Draft): Call {
  const operator = combiner(draft.dice);
  const { type } = operator;
  const [items, target] = [input(draft, type, draft.size(type)), output(draft, type, 1)];
  const options = startOf(draft, operator);
  return {
    args: [...ends(items), target, operator],
    options,
    expect: (host) => host.write(target, type, [totalOf(host.read(items, draft.count), operator, options.initial)]),
  };
}

const finding =
  (isLeast: boolean) =>
  (draft: Draft): Call => {
    const type = draft.dice.pick(SCALARS);
    const items = input(draft, type, draft.size(type), { wide: true });
    const [value, index] = [draft.random(type, 1), draft.random(u32, 1)];
    return {
      args: [...ends(items), value, index],
      expect(host) {
        const all = host.read(items, draft.count);
        const beats = (a: unknown, b: unknown): boolean => (isLeast ? type.less(a, b) : type.less(b, a));
        const best = all.reduce<number>((best, each, at) => (beats(each, all[best]) ? at : best), 0);
        host.write(value, type, [all[best] ?? (isLeast ? minimum : maximum)(type).identity]);
        host.write(index, u32, [all.length > 0 ? best : 2 ** 32 - 1]);
      },
    };
  };

export const argMin = finding(true);
export const argMax = finding(false);

function scanning({ isExclusive = false, byKey = false }): (draft: Draft) => Call {
  return (draft) => {
    const [operator, keyType] = [combiner(draft.dice), anyType(draft.dice)];
    const { type } = operator;
    const length = byKey ? draft.size(type, keyType) : draft.size(type);
    const [keys, items] = [byKey ? keysOf(draft, keyType) : undefined, input(draft, type, length)];
    const target = items.isPlain && draft.dice.oneIn(5) ? items : output(draft, type, length);
    const { initial } = startOf(draft, operator);
    return {
      args: [...(keys ? [...ends(keys.range), items] : ends(items)), target, operator],
      options: { ...keys?.options, ...exactly(draft), ...(initial !== undefined && { initial }) },
      expect(host) {
        const all = host.read(items, draft.count);
        const totals = (keys?.runs(host) ?? [{ start: 0, end: all.length }]).flatMap(({ start, end }) => {
          let total = initial ?? operator.identity;
          return all.slice(start, end).map((value) => {
            const before = total;
            total = operator.host(total, value);
            return isExclusive ? before : total;
          });
        });
        host.write(target, type, totals);
      },
    };
  };
}

export const inclusiveScan = scanning({});
export const exclusiveScan = scanning({ isExclusive: true });
export const inclusiveScanByKey = scanning({ byKey: true });
export const exclusiveScanByKey = scanning({ isExclusive: true, byKey: true });

const totallingRuns =
  (hasValues: boolean) =>
  (draft: Draft): Call => {
    const [keyType, operator] = [anyType(draft.dice), combiner(draft.dice)];
    const type = hasValues ? operator.type : indexType(draft.dice);
    const length = draft.size(keyType, type);
    const [keys, values] = [keysOf(draft, keyType), hasValues ? input(draft, type, length) : undefined];
    const outputs = [output(draft, keyType, length), output(draft, type, length), counter(draft)] as const;
    return {
      args: [...ends(keys.range), ...(values ? [values, ...outputs, operator] : outputs)],
      options: { ...keys.options, ...exactly(draft) },
      expect(host) {
        const [runs, all] = [keys.runs(host), values && host.read(values)];
        const firsts = runs.map(({ key }) => key);
        const totals = runs.map(({ start, end }) => (all ? totalOf(all.slice(start, end), operator) : end - start));
        host.write(outputs[0], keyType, firsts);
        host.write(outputs[1], type, totals);
        host.write(outputs[2], u32, [runs.length]);
      },
    };
  };

export const runLengthEncode = totallingRuns(false);
export const reduceByKey = totallingRuns(true);

export function segmentedReduce(draft: Draft): Call {
  const operator = combiner(draft.dice);
  const { type } = operator;
  const items = input(draft, type, draft.size(type));
  const offsets = offsetsInto(draft, items.length);
  const [target, options] = [output(draft, type, offsets.length - 1), startOf(draft, operator)];
  return {
    args: [...ends(items), ...ends(offsets), target, operator],
    options,
    expect(host) {
      const [all, cuts] = [host.read(items, draft.count), host.read(offsets).map(Number)];
      const totals = cuts.slice(1).map((end, at) => totalOf(all.slice(cuts[at], end), operator, options.initial));
      host.write(target, type, totals);
    },
  };
}
