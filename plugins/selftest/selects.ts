import { u32 } from 'primbench/primitives';
import { type Call, type Draft, ends } from './draft.js';
import { predicate } from './operators.js';
import { counter, input, output, outputFor } from './ranges.js';
import { keysOf } from './runs.js';
import { anyType, SCALARS } from './types.js';

function selecting({ byFlags = false, byPredicate = false, keepsRejected = false }): (draft: Draft) => Call {
  return (draft) => {
    const { dice } = draft;
    const type = anyType(dice);
    const items = input(draft, type, draft.size(type));
    const flags = byFlags ? input(draft, dice.pick(SCALARS), items.length) : undefined;
    const decider = flags ?? items;
    const test = byPredicate ? predicate(dice, decider.type) : undefined;
    const [kept, count] = [outputFor(draft, items), counter(draft)];
    const rejected = keepsRejected ? output(draft, type, items.length) : undefined;
    return {
      args: [...ends(items), flags, kept, rejected, count, test].filter((each) => each !== undefined),
      expect(host) {
        const [values, zero] = [host.read(items, draft.count), decider.type.from(0)];
        const passes = host.read(decider, draft.count).map((x) => test?.host(x) ?? !decider.type.equal(x, zero));
        const those = (wanted: boolean): unknown[] => values.filter((_, at) => passes[at] === wanted);
        host.write(kept, type, those(true));
        if (rejected) host.write(rejected, type, those(false));
        host.write(count, u32, [those(true).length]);
      },
    };
  };
}

export const selectIf = selecting({ byPredicate: true });
export const selectFlagged = selecting({ byFlags: true });
export const selectFlaggedIf = selecting({ byFlags: true, byPredicate: true });
export const partitionIf = selecting({ byPredicate: true, keepsRejected: true });
export const partitionFlagged = selecting({ byFlags: true, keepsRejected: true });

const firstOfRuns =
  (hasValues: boolean) =>
  (draft: Draft): Call => {
    const [keyType, valueType] = [anyType(draft.dice), anyType(draft.dice)];
    const length = draft.size(keyType, valueType);
    const keys = keysOf(draft, keyType);
    const values = hasValues ? [input(draft, valueType, length)] : [];
    const columns = [keys.range, ...values].map((from) => ({ from, to: outputFor(draft, from) }));
    const count = counter(draft);
    return {
      args: [...ends(keys.range), ...values, ...columns.map(({ to }) => to), count],
      options: keys.options,
      expect(host) {
        const runs = keys.runs(host);
        for (const { from, to } of columns) {
          const all = host.read(from);
          const firsts = runs.map(({ start }) => all[start]);
          host.write(to, from.type, firsts);
        }
        host.write(count, u32, [runs.length]);
      },
    };
  };

export const unique = firstOfRuns(false);
export const uniqueByKey = firstOfRuns(true);
