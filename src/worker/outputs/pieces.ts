import { Float16Array } from '@petamoriken/float16';
import { roundUp } from '../../../primitives/src/support/round-up.js';
import { MiB } from '../../base/units.js';
import { type Field, type Items, type Scalar, sizeOf } from '../../wgsl/layout.js';
import { TYPED_ARRAYS } from '../../wgsl/typed-arrays.js';

/** Fills `into` with the bytes from an offset on: of a buffer, a texture's texels, or a file. */
export type Bytes = (offset: number, into: Uint8Array) => Promise<void>;

export const PIECE_BYTES = 16 * MiB;

type Values = ArrayLike<number>;

let halves: Float32Array | undefined;

function widened(bits: Uint16Array): Float32Array {
  const table = (halves ??= Float32Array.from(
    new Float16Array(Uint16Array.from({ length: 2 ** 16 }, (_, at) => at).buffer),
  ));
  const values = new Float32Array(bits.length);
  for (let at = 0; at < bits.length; at++) values[at] = table[bits[at] as number] as number;
  return values;
}

/** Some of the items, on the host. */
export class Piece {
  readonly #views = new Map<Scalar, Values>();

  constructor(
    readonly items: Items,
    readonly bytes: Uint8Array<ArrayBuffer>,
    readonly first: number,
    readonly count: number,
  ) {}

  get words(): Int32Array {
    return new Int32Array(this.bytes.buffer, 0, Math.ceil((this.count * this.items.stride) / 4));
  }

  /** A lane of an item is at `start + item * step + lane`. */
  column({ scalar, offset }: Field): { values: Values; start: number; step: number } {
    const { buffer } = this.bytes;
    const values =
      this.#views.get(scalar) ??
      (scalar === 'f16' ? widened(new Uint16Array(buffer)) : new TYPED_ARRAYS[scalar](buffer));
    this.#views.set(scalar, values);
    return { values, start: offset / sizeOf(scalar), step: this.items.stride / sizeOf(scalar) };
  }
}

/** Reads the items from each source, a piece at a time, into memory that the next piece takes over. */
export async function* piecesOf<const Sources extends readonly Bytes[]>(
  items: Items,
  ...sources: Sources
): AsyncGenerator<{ [At in keyof Sources]: Piece }> {
  const { offset, stride } = items;
  const most = Math.min(items.count, Math.max(1, Math.floor(PIECE_BYTES / stride)));
  const rooms = sources.map(() => new Uint8Array(roundUp(most * stride, 8)));
  for (let first = 0; first < items.count; first += most) {
    const count = Math.min(most, items.count - first);
    await Promise.all(
      rooms.map((room, at) => sources[at]?.(offset + first * stride, room.subarray(0, count * stride))),
    );
    yield rooms.map((room) => new Piece(items, room.fill(0, count * stride), first, count)) as never;
  }
}
