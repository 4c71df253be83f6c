// Finds every stand-in that a call can need, by planning it at shorter lengths and from other starts.
import type { ElementIterator } from '../iterators/iterators.js';
import type { DeviceLeaf, Sequence } from '../iterators/sequence.js';
import { planStandIn } from './call.js';
import type { Kernel } from './kernels.js';
import type { Invocation } from './planning.js';

type Iterator = ElementIterator<unknown>;

/** How far into a range the edge of a chunk falls. Three places give every order among the edges of a few ranges. */
const EDGES = [0, 0.25, 0.5, 0.75];

const chunkedLeaf = (sequence: Sequence): DeviceLeaf | undefined =>
  sequence.kind === 'device' && sequence.vector.chunks.length > 1
    ? sequence
    : sequence.inputs.map(chunkedLeaf).find(Boolean);

/** The steps that take a range to each place among the chunks of its vector. */
function movesOf({ sequence }: Iterator, length: number): number[] {
  const leaf = chunkedLeaf(sequence);
  if (!leaf || length > leaf.vector.length) return [0];
  const { chunkLength, length: room } = leaf.vector;
  const starts = EDGES.map((edge) => (chunkLength - (Math.floor(edge * length) % chunkLength)) % chunkLength);
  return [...new Set(starts.map((start) => Math.min(start, room - length) - leaf.index))];
}

/** The stand-ins of calls that differ from one in their first range's length, and in where their ranges start. */
class Probes {
  readonly found = new Set<Kernel>();
  readonly #names: readonly string[];

  constructor(private readonly invocation: Invocation) {
    this.#names = invocation.signature.iterators;
  }

  #isEnd(at: number): boolean {
    return /last[AB]?$/i.test(this.#names[at] ?? '');
  }

  /** That of the range which starts with an argument. Only `fillN` has a number for its end. */
  lengthAt(at: number): number {
    const [first, last] = this.invocation.args.slice(at) as [Iterator, Iterator | number];
    return typeof last === 'number' ? last : first.distanceTo(last);
  }

  /** `moves` has the steps for each argument, and `other` the length of a second range. Equal kernels give equal text. */
  #probe(length: number, leadsMost = false, moves: readonly number[] = [], other?: number): string {
    const { invocation, found } = this;
    const args = invocation.args.map((arg, at) => {
      if (!this.#isEnd(at)) return at === 1 ? length : moves[at] ? (arg as Iterator).plus(moves[at]) : arg;
      const items = at === 1 ? length : (other ?? this.lengthAt(at - 1));
      return (invocation.args[at - 1] as Iterator).plus((moves[at - 1] ?? 0) + items);
    });
    const kernels = planStandIn({ invocation: { ...invocation, args }, isProbe: true, leadsMost })?.kernels ?? [];
    for (const kernel of kernels) found.add(kernel);
    const numbered = [...found];
    return [...kernels].map((kernel) => numbered.indexOf(kernel)).join();
  }

  /** The longest of each stretch of lengths that have the same kernels. It tries one in each octave, and bisects. */
  lengths(leadsMost: boolean): number[] {
    const between = (low: number, ofLow: string, high: number, ofHigh: string): number[] => {
      if (high - low < 2 || (ofLow === ofHigh && high <= 2 * low)) return ofLow === ofHigh ? [] : [low];
      const middle = Math.floor((low + high) / 2);
      const ofMiddle = this.#probe(middle, leadsMost);
      return [...between(low, ofLow, middle, ofMiddle), ...between(middle, ofMiddle, high, ofHigh)];
    };
    const longest = this.lengthAt(0);
    return [...between(0, this.#probe(0, leadsMost), longest, this.#probe(longest, leadsMost)), longest];
  }

  /** Tries every combination of places for the arguments that `moves` has none for yet. */
  place(length: number, moves: readonly number[] = []): void {
    const at = moves.length;
    if (at < this.#names.length) {
      const items = at > 0 && this.#isEnd(at + 1) ? this.lengthAt(at) : length;
      const places =
        this.#isEnd(at) || this.#names[at] === 'k' ? [0] : movesOf(this.invocation.args[at] as Iterator, items);
      for (const steps of places) this.place(length, [...moves, steps]);
      return;
    }
    this.#probe(length, false, moves);
    // A range that indices reach into may shrink too, to fewer chunks or to none.
    const table = this.#names.findIndex((name) => /^(values|output)First/.test(name));
    if (table < 0) return;
    const step = chunkedLeaf((this.invocation.args[table] as Iterator).sequence)?.vector.chunkLength ?? Infinity;
    for (let other = 1; other < this.lengthAt(table); other += step) this.#probe(length, false, moves, other);
    this.#probe(length, false, moves, 0);
  }
}

export function standInsFor(invocation: Invocation): Set<Kernel> {
  const probes = new Probes(invocation);
  for (const length of new Set([...probes.lengths(false), ...probes.lengths(true)])) probes.place(length);
  const { signature, args } = invocation;
  // An app may lower a `k` as freely as a length.
  const at = signature.iterators.indexOf('k');
  const lower = Number(args[at]) > 3 ? standInsFor({ ...invocation, args: args.with(at, Number(args[at]) >>> 2) }) : [];
  return new Set([...probes.found, ...lower]);
}
