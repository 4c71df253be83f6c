import { isReadable } from '../device/readable.js';
import { candidatesFor } from './pairing.js';
import { type Finding, type Part, type PartComparer, partsOf } from './parts.js';
import type { Snapshot } from './snapshot.js';
import { isTexture, type Use } from './uses.js';

/** What became of one part of an output. */
export type Match = { readonly name: string; readonly part?: Part } & (
  { readonly finding: Finding } | { readonly finding?: undefined; readonly leftOut: string }
);

export const REASONS = {
  kept: 'it outlives its set-up',
  unwritten: 'BASE does not write it',
  untyped: 'the types of its shader could not be read',
  random: 'it differs between two set-ups of the same code',
  blank: 'it holds only zeros',
};

const MANY_PARTS = 16;

export const differs = (match: Match): boolean => typeof match.finding === 'object';

function nameOf({ all }: Snapshot, use: Use): string {
  const { resource, variable } = use;
  const place = all.filter((each) => isTexture(each.resource) === isTexture(resource)).indexOf(use) + 1;
  const ordinal = `${isTexture(resource) ? 'texture' : 'buffer'} ${place}`;
  const nameIn = (each: Use): string | undefined => each.resource.label || each.variable;
  const name = resource.label || variable;
  if (!name) return ordinal;
  return all.some((each) => each !== use && nameIn(each) === name) ? `${name} (${ordinal})` : name;
}

const unwritten = (name: string): Match => ({
  name,
  finding: { report: { resource: name, message: `${name} was written, and is not any more.` } },
});

async function matchPair(comparer: PartComparer, name: string, base?: Use, next?: Use): Promise<Match[]> {
  if (!base?.isTouched) return [{ name, leftOut: REASONS.unwritten }];
  if (!next?.isTouched) return [unwritten(name)];
  if (base.resource === next.resource || !isReadable(base.resource) || !isReadable(next.resource))
    return [{ name, leftOut: REASONS.kept }];
  // Each comparison waits for the GPU.
  const bits = base.items.length > MANY_PARTS ? await comparer.wholeBits(base, next) : 'other';
  if (bits !== 'other') return [{ name, finding: bits }];
  const matches: Match[] = [];
  for (const part of partsOf(base, name)) {
    const finding = await comparer.compare(part, next);
    const isUnsure = typeof finding === 'object' && base.isUntyped;
    matches.push({ name: part.name, part, ...(isUnsure ? { leftOut: REASONS.untyped } : { finding }) });
  }
  return matches;
}

/** Compares each output with its counterpart. What NEW names goes for both, so that BASE need not name the same. */
export async function matchOutputs(comparer: PartComparer, base: Snapshot, next: Snapshot): Promise<Match[]> {
  const namesMore = next.areNamed && base.areNamed && next.outputs.length > base.outputs.length;
  const pool = namesMore ? { ...base, outputs: base.all.filter(({ writer }) => writer) } : base;
  const [own, other] = next.areNamed ? [next, pool] : [base, next];
  const all: Match[] = [];
  const taken = new Set<Use | undefined>();
  for (const [output, candidates] of candidatesFor(own, other)) {
    const free = candidates.filter((use) => !taken.has(use));
    let best: Match[] | undefined;
    for (const candidate of free.length > 0 ? free : [undefined]) {
      const [before, after] = next.areNamed ? [candidate, output] : [output, candidate];
      const name =
        next.areNamed && after?.variable === undefined && before ? nameOf(base, before) : nameOf(own, output);
      const matches = await matchPair(comparer, name, before, after);
      const isEqual = matches.every(isSettled);
      if (isEqual || !best) best = matches;
      if (isEqual) taken.add(candidate);
      if (isEqual) break;
    }
    all.push(...(best ?? []));
  }
  return all;
}

/** Whether it holds BASE's items in an order that atomics chose. Bins that come out sorted are a sort, whose order counts. */
export function isReordered({ finding, part }: Match): boolean {
  const reordering = typeof finding === 'object' ? finding.reordering : undefined;
  const append = part?.use.append;
  return !!reordering && !!append && !(append === 'binned' && reordering.wasSorted);
}

export const isSettled = (match: Match): boolean => !differs(match) || isReordered(match);
