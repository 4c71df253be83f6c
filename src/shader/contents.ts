import { randomU32 } from '../api/random.js';
import { isFloat, type Items, layoutOf, plainItems, type Scalar, sizeOf } from '../wgsl/layout.js';
import type { DataFile, Numbers } from './data-files.js';
import type { Binding } from './declarations.js';
import { extentText, type Extents } from './extents.js';
import type { LineOf } from './lines.js';
import { at } from './mistake.js';
import { checked, type Lane, store } from './numbers.js';
import type { Shader } from './shader.js';
import { arrayOf, isAtomic, isWithin, itemsOf, numbersIn, partsOf } from './types.js';

type Source = (item: number) => number;
type Bytes = Uint8Array<ArrayBuffer>;

/** What one buffer or texture holds before each call. */
export class Contents {
  readonly bytes: Bytes;
  readonly #layout: readonly Items[];
  /** The stored number that stands for 1, in a normalised format. */
  readonly #one: number | undefined;

  /** Integers that no line speaks of are below `bound`. */
  constructor(
    private readonly shader: Shader,
    private readonly extents: Extents,
    private readonly binding: Binding,
    private readonly random: { readonly seed: number; readonly bound: number },
  ) {
    const size = extents.bytesOf(binding);
    const texels = binding.kind === 'texture' ? extents.texelsOf(binding) : undefined;
    const array = arrayOf(binding);
    const end = array?.count === 0 ? array.offset + array.stride * (extents.of(binding)[0] as number) : size;
    this.bytes = new Uint8Array(size);
    this.#one = texels?.one;
    this.#layout = texels ? [plainItems(0, size, texels.scalar, texels.channels)] : layoutOf(binding.type, 0, end);
    this.#fill();
    const filled = shader.dataOf(binding);
    if (filled) at(filled.place, () => this.#load(filled.data));
    this.#set();
  }

  #fill(): void {
    const { shader, binding } = this;
    const parts = partsOf(binding);
    store(this.bytes, this.#layout, (lane) => {
      const path = binding.name + lane.path;
      const owners = parts.filter((part) => isWithin(path, part.path)).reverse();
      const line = owners.map((part) => shader.lineFor('FILL', part.path)).find(Boolean);
      if (line) return at(line.place, () => this.#sourceOf(line, lane, path));
      if (binding.kind === 'uniform' || isAtomic(owners[0]?.type ?? binding.type)) return undefined;
      const isFraction = isFloat(lane.scalar) || this.#one;
      return this.#between(lane, 0, isFraction ? 1 : Math.min(this.random.bound, 2 ** (8 * sizeOf(lane.scalar) - 1)));
    });
  }

  #sourceOf({ fill, place }: LineOf<'FILL'>, lane: Lane, path: string): Source | undefined {
    if (fill.kind === 'file') return undefined;
    if (fill.kind === 'index') return (item) => item;
    // A list goes round, so a vector's worth of numbers gives each lane its own.
    const isMember = partsOf(this.binding).some((part) => part.path === path && part.isInArray);
    const lists = (fill.kind === 'value' ? [fill.values] : [fill.low, fill.high]).map((values) =>
      this.extents.values.of({ values, place }),
    );
    const [lows = [], highs] = lists;
    const pick = (list: readonly number[], item = 0): number =>
      list[(lane.within + (isMember ? 0 : item * lane.step)) % list.length] as number;
    if (!highs) {
      const stored = lows.map((value) => this.#stored(value, lane.scalar, path));
      return (item) => pick(stored, item);
    }
    const [low, high] = [pick(lows), pick(highs)];
    if (low >= high)
      throw new Error(`The range ${low}:${high} is empty, since its end is left out. Put the smaller number first.`);
    for (const value of [low, isFloat(lane.scalar) || this.#one ? high : high - 1])
      this.#stored(value, lane.scalar, path);
    return this.#between(lane, low, high);
  }

  #stored(value: number, scalar: Scalar, name: string): number {
    if (!this.#one) return checked(value, scalar, name);
    const least = scalar.startsWith('i') ? -1 : 0;
    if (value >= least && value <= 1) return Math.round(value * this.#one);
    throw new Error(`${name} has a normalised format, which cannot hold ${value}. Give numbers from ${least} to 1.`);
  }

  #between({ scalar, first, count }: Lane, low: number, high: number): Source {
    // By its name, so that an edit which adds or moves a binding leaves the others' contents alone.
    const key = [...this.binding.name].reduce(
      (sum, letter) => Math.imul(sum, 31) + letter.charCodeAt(0),
      this.random.seed,
    );
    const words = randomU32(count, key + Math.imul(first, 0x10001));
    const wordOf = (item: number): number => words[item] as number;
    const [span, one] = [high - low, this.#one];
    if (one) return (item) => Math.round((low + (wordOf(item) / 2 ** 32) * span) * one);
    if (!isFloat(scalar)) return (item) => low + Math.floor((wordOf(item) / 2 ** 32) * span);
    // No more bits than the type has, so that none rounds up to the end.
    const bits = scalar === 'f16' ? 11 : 24;
    const unit = span / 2 ** bits;
    return (item) => low + (wordOf(item) >>> (32 - bits)) * unit;
  }

  #load(data: DataFile): void {
    const { binding, bytes } = this;
    const from = arrayOf(binding)?.offset ?? 0;
    const layout = this.#layout.filter(({ offset }) => offset >= from);
    const extent = extentText(this.extents.of(binding));
    if (data.kind === 'raw') {
      if (data.bytes.length > bytes.length || data.bytes.length <= bytes.length - 4) {
        const needs = `${binding.name} needs ${bytes.length} for its ${extent} items`;
        throw new Error(`${data.name} has ${data.bytes.length} bytes, and ${needs}. Change the file or the length.`);
      }
      return bytes.set(data.bytes);
    }
    const [wanted, items] = [numbersIn(layout), this.extents.of(binding).reduce((a, b) => a * b)];
    const lanes = wanted / items;
    // A texture takes as many channels as it has, and a picture gives an array as many.
    const given = data.kind === 'png' || binding.kind === 'texture' ? data.count / items : lanes;
    if (!this.#fits(data, items, lanes, given)) {
      const needs = `${binding.name} has ${extent} items of ${lanes === 1 ? 'one number' : `${lanes} numbers`}`;
      throw new Error(
        `${data.name} has the shape (${data.shape.join(', ')}), and ${needs}. Reshape the file, or change the length.`,
      );
    }
    const isBgra = binding.kind === 'texture' && this.extents.texelsOf(binding).format.startsWith('bgra');
    store(bytes, layout, ({ scalar, first, step }) => {
      const isPicture = data.kind === 'png';
      if (isPicture && binding.kind !== 'texture' && lanes === 1 && scalar === 'u32')
        return (item) => [3, 2, 1, 0].reduce((word, lane) => word * 256 + Math.round(data.at(4 * item + lane)), 0);
      const scaled = (value: number): number =>
        !isPicture ? value : isFloat(scalar) || this.#one ? value / 255 : Math.round(value);
      const lane = isBgra && first < 3 ? 2 - first : first;
      if (lane >= given) return () => this.#stored(Number(lane === 3), scalar, binding.name);
      const gap = given === lanes ? step : given;
      return (item) => this.#stored(scaled(data.at(lane + item * gap)), scalar, binding.name);
    });
  }

  #fits({ kind, shape, count }: Numbers, items: number, lanes: number, given: number): boolean {
    if (count !== items * given || !Number.isInteger(given)) return false;
    if (this.binding.kind === 'texture') {
      const sides = this.extents
        .of(this.binding)
        .toReversed()
        .filter((side, axis, all) => side > 1 || axis > all.length - 3);
      return (
        given <= (kind === 'png' ? 4 : lanes) &&
        (shape.length === 1 || sides.every((side, axis) => shape[axis] === side))
      );
    }
    if (kind === 'png') return given === 4 && lanes <= 4;
    const tails = shape.map((_, axis) => shape.slice(axis).reduce((a, b) => a * b));
    return (shape.at(-1) ?? 1) % lanes === 0 || tails.includes(lanes);
  }

  /** Members come after the struct that they are in, and so win over it. */
  #set(): void {
    const { values } = this.extents;
    for (const part of partsOf(this.binding)) {
      const given = values.given.get(part.path);
      if (!given) continue;
      const numbers = values.stated(part.path);
      at(given.place, () =>
        store(
          this.bytes,
          itemsOf(part),
          ({ path, scalar, first, step }) =>
            (item) =>
              checked(numbers[first + item * step] as number, scalar, part.path + path),
        ),
      );
    }
  }
}
