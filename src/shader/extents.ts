import { roundUp } from '../../primitives/src/support/round-up.js';
import { layoutOf, sizeOf } from '../wgsl/layout.js';
import type { DataFile } from './data-files.js';
import type { Binding } from './declarations.js';
import { at } from './mistake.js';
import type { Shader } from './shader.js';
import { type Texels, texelsOf, viewOf } from './textures.js';
import { arrayOf, numbersIn } from './types.js';
import { type Given, Values } from './values.js';

/** What a row may take. */
export interface Room {
  readonly size: number;
  readonly limits: GPUSupportedLimits;
  /** Of an array whose length nothing gives. */
  readonly mostItems?: number;
}

const rankOf = (binding: Binding): number =>
  binding.kind !== 'texture' ? 0 : Number(/\d/.exec(viewOf(binding))?.[0] ?? 2);
export const extentText = (extent: readonly number[]): string => extent.join(' × ');

/** The length of each array and the size of each texture, in one row. */
export class Extents {
  readonly values: Values;

  constructor(
    private readonly shader: Shader,
    given: ReadonlyMap<string, Given>,
    private readonly room: Room,
  ) {
    this.values = new Values(shader, given, (binding) => this.of(binding));
  }

  of(binding: Binding): readonly number[] {
    return this.values.once(`length(${binding.name})`, () => {
      const [count, line, filled] = [arrayOf(binding)?.count, this.#lineOf(binding), this.shader.dataOf(binding)];
      if (count || !this.shader.measurable.has(binding.name)) return [count ?? 1];
      return at(line?.place ?? filled?.place ?? this.shader.placeOf(binding.name), () => {
        const stated = line && this.#stated(binding, line);
        const extent = stated ?? (filled ? this.#ofFile(binding, filled.data) : this.#chosen(binding));
        this.#checkLimits(
          binding,
          extent,
          stated || filled ? 'Make it smaller.' : 'Give a smaller --size, or a %LENGTH% line.',
        );
        return extent;
      });
    });
  }

  /** Whether nothing but `--size` decides its length. */
  followsSize(binding: Binding): boolean {
    const { shader } = this;
    const isOpen = (each: Binding): boolean => !arrayOf(each)?.count && !this.#lineOf(each);
    const hasFile = (each: Binding): boolean =>
      rankOf(each) === rankOf(binding) && isOpen(each) && !!shader.dataOf(each);
    return shader.measurable.has(binding.name) && isOpen(binding) && ![...shader.measurable.values()].some(hasFile);
  }

  texelsOf(binding: Binding): Texels {
    const line = this.shader.lineFor('FILL', binding.name);
    const { fill, place = this.shader.placeOf(binding.name) } = line ?? {};
    const bounds = fill?.kind === 'between' ? [...fill.low, ...fill.high] : fill?.kind === 'value' ? fill.values : [];
    const isWide =
      fill?.kind === 'index' ||
      this.shader.dataOf(binding)?.data.kind === 'npy' ||
      this.values.of({ values: bounds, place }).some((value) => value < 0 || value > 1);
    return at(place, () => texelsOf(binding, isWide));
  }

  /** Of an item or a texel. */
  strideOf(binding: Binding): number {
    if (binding.kind !== 'texture') return arrayOf(binding)?.stride ?? binding.type.size;
    const { scalar, channels } = this.texelsOf(binding);
    return sizeOf(scalar) * channels;
  }

  bytesOf(binding: Binding, extent = this.of(binding)): number {
    const array = arrayOf(binding);
    const bytes = extent.reduce((a, b) => a * b) * this.strideOf(binding);
    if (binding.kind === 'texture') return bytes;
    return roundUp(Math.max(binding.type.size, array?.count === 0 ? array.offset + bytes : 0), 4);
  }

  #lineOf(binding: Binding): Given | undefined {
    return this.shader
      .all('LENGTH')
      .find(({ names }) => names.some((name) => this.shader.measurable.get(name) === binding));
  }

  #stated(binding: Binding, line: Given): number[] {
    const sides = this.values.of(line).map(Math.ceil);
    if (sides.some((side) => side < 1))
      throw new Error(`The length of ${binding.name} is ${extentText(sides)}. Make it 1 or more.`);
    const [rank, view] = [rankOf(binding), viewOf(binding)];
    if (rank === 0) return [sides.reduce((a, b) => a * b)];
    if (sides.length !== rank && !(sides.length === 3 && /array|cube/.test(view))) {
      const form = ['WIDTH', 'HEIGHT', 'DEPTH'].slice(0, rank).join(', ');
      throw new Error(`${binding.name} is a ${view} texture. Give its size as ${form}.`);
    }
    return view.startsWith('cube') && sides.length === 2 ? [...sides, 6] : sides;
  }

  #ofFile(binding: Binding, data: DataFile): number[] {
    const [rank, array] = [rankOf(binding), arrayOf(binding)];
    if (array) {
      const { offset, stride } = array;
      const numbers = numbersIn(layoutOf(binding.type, 0, offset + stride).filter((each) => each.offset >= offset));
      if (data.kind === 'raw') return [Math.max(1, Math.floor((data.bytes.length - offset) / stride))];
      return [Math.max(1, Math.floor(data.count / (data.kind === 'png' ? 4 : numbers)))];
    }
    if (data.kind === 'raw')
      throw new Error(`${data.name} does not say its size. Add // %LENGTH% ${binding.name} = WIDTH, HEIGHT.`);
    const axes = /array|cube/.test(viewOf(binding)) && data.shape.length > 3 ? 3 : rank;
    if (data.shape.length < axes || data.count === 0)
      throw new Error(
        `${data.name} has the shape (${data.shape.join(', ')}), and ${binding.name} needs ${axes} sides. Reshape it.`,
      );
    return data.shape.slice(0, axes).reverse();
  }

  #chosen(binding: Binding): readonly number[] {
    const [rank, { size, limits, mostItems = Infinity }] = [rankOf(binding), this.room];
    const alike = [...new Set(this.shader.measurable.values())].filter(
      (each) => rankOf(each) === rank && !arrayOf(each)?.count && !this.#lineOf(each),
    );
    const filled = alike.find((each) => this.shader.dataOf(each));
    if (filled) return this.of(filled);
    const items = Math.max(1, Math.floor(size / Math.max(...alike.map((each) => this.strideOf(each)))));
    if (rank === 0) return [Math.min(items, mostItems)];
    if (rank === 1) return [Math.min(items, limits.maxTextureDimension1D)];
    const sides = Array<number>(rank).fill(Math.floor(rank === 2 ? Math.sqrt(items) : Math.cbrt(items)));
    return viewOf(binding).startsWith('cube') ? [...sides, 6] : sides;
  }

  #checkLimits(binding: Binding, extent: readonly number[], fix: string): void {
    const { limits } = this.room;
    const has = `${binding.name} has ${extentText(extent)}`;
    if (binding.kind !== 'texture') {
      const [bytes, most] = [
        this.bytesOf(binding, extent),
        Math.min(limits.maxStorageBufferBindingSize, limits.maxBufferSize),
      ];
      if (bytes > most)
        throw new Error(`${has} items, or ${bytes} bytes, and this device binds at most ${most}. ${fix}`);
      return;
    }
    const rank = rankOf(binding);
    const side = [limits.maxTextureDimension1D, limits.maxTextureDimension2D, limits.maxTextureDimension3D][
      rank - 1
    ] as number;
    const most = extent.map((_, axis) => (axis < rank ? side : limits.maxTextureArrayLayers));
    if (extent.some((length, axis) => length > (most[axis] as number)))
      throw new Error(`${has} texels, and this device allows at most ${extentText(most)}. ${fix}`);
  }
}
