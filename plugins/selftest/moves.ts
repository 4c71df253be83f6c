import { type Call, type Draft, ends, literal } from './draft.js';
import { mapping, pairing } from './operators.js';
import { guarded, indices, input, output, outputFor, shuffled } from './ranges.js';
import { anyType, SCALARS, valueOf } from './types.js';

export function fill(draft: Draft): Call {
  const type = anyType(draft.dice);
  const plain = output(draft, type, draft.size(type));
  const [target, value] = [draft.dice.oneIn(4) ? guarded(draft, plain) : plain, valueOf(type, draft.dice)];
  return {
    args: [...ends(target), literal(value)],
    expect: (host) => host.write(target, type, Array(draft.count).fill(value)),
  };
}

export function transform(draft: Draft): Call {
  const { dice } = draft;
  const [type, result] = [anyType(dice), anyType(dice)];
  const items = input(draft, type, draft.size(type, result));
  if (dice.oneIn(3)) {
    const target = outputFor(draft, items);
    return {
      args: [...ends(items), target, literal(undefined)],
      expect: (host) => host.write(target, type, host.read(items, draft.count)),
    };
  }
  const [plain, map] = [output(draft, result, items.length), mapping(dice, type, result)];
  const target = dice.oneIn(4) ? guarded(draft, plain) : plain;
  return {
    args: [...ends(items), target, map],
    expect: (host) => host.write(target, result, host.read(items, draft.count).map(map.host)),
  };
}

export function adjacentDifference(draft: Draft): Call {
  const { dice } = draft;
  const type = dice.oneIn(2) ? dice.pick(SCALARS) : anyType(dice);
  const items = input(draft, type, draft.size(type));
  const target = items.isPlain && dice.oneIn(3) ? items : output(draft, type, items.length);
  const operator = SCALARS.includes(type) && dice.oneIn(2) ? undefined : pairing(dice, type);
  return {
    args: [...ends(items), target, operator ?? literal(undefined)],
    expect(host) {
      const all = host.read(items, draft.count) as number[];
      const apply = operator?.host ?? ((a: number, b: number) => a - b);
      host.write(
        target,
        type,
        all.map((item, at) => (at > 0 ? apply(item, all[at - 1] as number) : item)),
      );
    },
  };
}

export function gather(draft: Draft): Call {
  const type = anyType(draft.dice);
  const length = draft.size(type);
  const values = draft.random(type, draft.dice.below(length + 1));
  const [places, target] = [indices(draft, length, values.length), output(draft, type, length)];
  return {
    args: [...ends(places), ...ends(values), target],
    expect(host) {
      const table = host.read(values);
      const found = host.read(places, draft.count).map((at) => table[Number(at)] ?? type.from(0));
      host.write(target, type, found);
    },
  };
}

export function scatter(draft: Draft): Call {
  const type = anyType(draft.dice);
  const items = input(draft, type, draft.size(type));
  const repeats = draft.dice.oneIn(2);
  const target = draft.random(type, repeats ? draft.dice.below(items.length + 1) : items.length);
  const places = repeats ? indices(draft, items.length, target.length) : shuffled(draft, items.length);
  return {
    args: [...ends(items), places, ...ends(target)],
    options: repeats ? { deterministic: true } : {},
    expect(host) {
      const [all, values] = [host.read(target), host.read(items)];
      host.read(places, draft.count).forEach((place, at) => {
        if (Number(place) < all.length) all[Number(place)] = values[at];
      });
      host.write(target, type, all);
    },
  };
}
