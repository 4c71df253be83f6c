// The vectors of a case, each on the device and on the host.
import type { ElementType, State } from 'primbench';
import { DeviceVector, type ElementIterator, HostVector } from 'primbench/primitives';
import { itemsOf, leavesOf, textOf } from './types.js';

/** The items before and after a vector's own, which no call may change. */
const MARGIN = 3;

export interface Vector {
  readonly name: string;
  readonly type: ElementType;
  readonly length: number;
  /** The items before its first. */
  readonly start: number;
  /** In the library's own memory, how many chunks it has. Otherwise, at which byte of a buffer it lies. */
  readonly place: { readonly chunks: number } | { readonly offset: number };
  items(): HostVector<unknown>;
}

/** Gives a vector's first item, on the device or on the host. */
export type Side = (vector: Vector) => ElementIterator<unknown>;

export function describeVector({ name, type, length, start, place }: Vector): string {
  const where =
    'offset' in place
      ? ` at byte ${place.offset} of a buffer`
      : place.chunks > 1
        ? ` in about ${place.chunks} chunks`
        : '';
  return `${name} is item ${start} of ${start + length + MARGIN} × ${type.name}${where}`;
}

interface Copies {
  readonly initial: HostVector<unknown>;
  readonly host: HostVector<unknown>;
  readonly device: DeviceVector<unknown>;
}

function copiesOf(state: State, { type, length, start, place, items }: Vector): Copies {
  const initial = new HostVector(type, start + length + MARGIN);
  initial.write(itemsOf(type, [...Array(start).keys()]));
  initial.write(items(), start);
  initial.write(itemsOf(type, [...Array(MARGIN).keys()]), start + length);
  const bytes = 4 * Math.ceil(initial.bytes.length / 4);
  const options =
    'offset' in place
      ? { buffer: state.buffer(place.offset + bytes), offset: place.offset }
      : place.chunks > 1
        ? { maxBindingSize: Math.ceil(bytes / place.chunks) }
        : {};
  const device = new DeviceVector(state.device, type, initial.length, options);
  return { initial, host: new HostVector(type, initial), device };
}

export class Vectors {
  readonly #copies: ReadonlyMap<Vector, Copies>;

  constructor(state: State, vectors: readonly Vector[]) {
    this.#copies = new Map(vectors.map((vector) => [vector, copiesOf(state, vector)]));
  }

  readonly onHost: Side = (vector) => (this.#copies.get(vector) as Copies).host.begin().plus(vector.start);
  readonly onDevice: Side = (vector) => (this.#copies.get(vector) as Copies).device.begin().plus(vector.start);

  reset(): void {
    for (const { device, initial } of this.#copies.values()) device.write(initial);
  }

  /** Throws unless every vector on the device, inputs too, is as on the host. */
  async compare(): Promise<void> {
    const differences: string[] = [];
    for (const [vector, { device, host }] of this.#copies) {
      const actual = await device.read();
      const wrong = wrongItems(actual, host);
      const shown = wrong.slice(0, 3).map((at) => {
        return `[${at - vector.start}] is ${textOf(actual.at(at))}, not ${textOf(host.at(at))}`;
      });
      const last = wrong.length > shown.length ? `, and more up to [${Number(wrong.at(-1)) - vector.start}]` : '';
      if (wrong.length > 0) differences.push(`${vector.name} has ${wrong.length} wrong: ${shown.join('; ')}${last}.`);
    }
    if (differences.length > 0) throw new Error(differences.join('\n'));
  }
}

/** Padding is not compared. */
function wrongItems(actual: HostVector<unknown>, expected: HostVector<unknown>): number[] {
  const [{ type }, wrong] = [expected, [] as number[]];
  const offsets = leavesOf(type).flatMap(({ type, offset }) =>
    Array.from({ length: type.size }, (_, at) => offset + at),
  );
  for (let index = 0, base = 0; index < expected.length; index++, base += type.size) {
    if (offsets.some((offset) => actual.bytes[base + offset] !== expected.bytes[base + offset])) wrong.push(index);
  }
  return wrong;
}
