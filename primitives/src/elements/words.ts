// WGSL expressions between values and the 32-bit words that hold them in a buffer.
import { accessOf, type ElementType, fieldsOf } from './element-type.js';
import { memoized } from './memoized.js';

/** The WGSL for a word by its number. Only the words that hold a field are asked for. */
export type Words = (index: number) => string;

export const wordsOf = ({ size }: ElementType): number => Math.ceil(size / 4);

export interface ScalarPart {
  readonly type: ElementType;
  /** The member access that reaches it: `.a.x`. */
  readonly path: string;
  readonly offset: number;
}

export function scalarParts(type: ElementType, offset = 0, path = ''): ScalarPart[] {
  const fields = fieldsOf(type);
  if (!fields) return [{ type, path, offset }];
  return fields.flatMap((field) => scalarParts(field.type, offset + field.offset, path + accessOf(field)));
}

/** The value that starts `offset` bytes into `words`. */
export function unpack(type: ElementType, words: Words, offset = 0): string {
  const carrier = type.wgsl.type;
  const fields = fieldsOf(type);
  if (fields) return `${carrier}(${fields.map((field) => unpack(field.type, words, offset + field.offset))})`;
  const first = offset >> 2;
  if (type.size > 4) return `${carrier}(${Array.from({ length: type.size / 4 }, (_, i) => words(first + i))})`;
  const word = `bitcast<${carrier}>(${words(first)})`;
  if (type.size === 4) return word;
  const spare = 32 - 8 * type.size;
  return `((${word} << ${spare - 8 * (offset & 3)}u) >> ${spare}u)`;
}

/** The words that hold `values` one after the other. Padding is zero. */
export function pack(type: ElementType, values: readonly string[]): Words {
  const terms = new Map<number, string[]>();
  const put = (index: number, term: string): unknown => terms.set(index, [...(terms.get(index) ?? []), term]);
  values.forEach((value, item) => {
    for (const { type: scalar, path, offset } of scalarParts(type, item * type.size)) {
      const bits = `bitcast<u32>(${value}${path})`;
      if (scalar.size < 4) put(offset >> 2, `((${bits} & ${256 ** scalar.size - 1}u) << ${8 * (offset & 3)}u)`);
      else if (scalar.size === 4) put(offset >> 2, bits);
      else for (let i = 0; i < scalar.size / 4; i++) put((offset >> 2) + i, `${value}${path}[${i}]`);
    }
  });
  return (index) => `(${terms.get(index)?.join(' | ') ?? '0u'})`;
}

/** The numbers of the words that hold a field. A value travels as these alone, without its padding. */
export const fieldWords = memoized((type: ElementType): readonly number[] => {
  const covered = scalarParts(type).flatMap(({ type: { size }, offset }) =>
    Array.from({ length: Math.ceil(size / 4) }, (_, word) => (offset >> 2) + word),
  );
  return [...new Set(covered)];
});

/** The WGSL for each of the field words of `value`. */
export const toWords = (type: ElementType, value: string): string[] => fieldWords(type).map(pack(type, [value]));

/** The value whose field words these are. */
export const fromWords = (type: ElementType, words: Words): string =>
  unpack(type, (word) => words(fieldWords(type).indexOf(word)));

// Making a buffer for each value would cost more than all else in recording it.
let scratch = new DataView(new ArrayBuffer(0));

/** The field words of a value on the host. */
export function encodeWords<T>(type: ElementType<T>, value: T): number[] {
  if (scratch.byteLength < type.size + 3) scratch = new DataView(new ArrayBuffer(type.size + 3));
  scratch.setUint32(type.size - (type.size % 4 || 4), 0);
  type.write(scratch, 0, value);
  return fieldWords(type).map((word) => scratch.getUint32(4 * word, true));
}

/** Cuts the 8- and 16-bit parts of `value`, which are carried in 32 bits, down to their own width. */
export function wrapped(type: ElementType, value: string): string {
  return scalarParts(type).some((part) => part.type.size < 4) ? unpack(type, pack(type, [value])) : value;
}
