// How a kernel finds the item of a table that an index stands for.
import type { ElementType } from '../elements/element-type.js';
import type { Words } from '../elements/words.js';
import type { Program } from './program.js';
import { readItems } from './read.js';
import type { Operand, TableShape } from './shape.js';
import { singleSite, type Site } from './site.js';

/** An integer as a u32. One that does not fit becomes the greatest, which is in no table. */
export function asIndex({ size, layout }: ElementType, value: string): string {
  if (size > 4)
    return `select(0xffffffffu, ${value}.x, ${size === 8 ? `${value}.y == 0u` : `all(${value}.yzw == vec3u())`})`;
  return 'signed' in layout && layout.signed ? `bitcast<u32>(max(${value}, -1))` : value;
}

/** An index, held against one stretch of a table. */
export interface Lookup {
  readonly values: Operand;
  /** The WGSL for whether the index is real and lies in the stretch. */
  readonly hit: string;
  /** A site of the item. After a miss it is the stretch's first and not real, so that loads need no branch. */
  readonly site: Site;
}

export function lookUp({ program, body }: Site, table: TableShape, index: string, real: string): Lookup[] {
  return table.stretches.map(({ values, word }) => {
    const within = body.let(`${index} - ${program.word(word)}`);
    const hit = body.let(`(${real}) & (${within} < ${program.word(word + 1)})`);
    const pack = body.let(`select(0u, ${within}, ${hit})`);
    return { values, hit, site: { program, body, items: 1, pack, real: `u32(${hit})` } };
  });
}

/** The item that was hit, or zero. */
export function found(program: Program, type: ElementType, lookups: readonly Lookup[]): string {
  const carrier = program.use(type);
  const choose = `pb_choose_${carrier}`;
  program.declare(
    `fn ${choose}(other: ${carrier}, x: ${carrier}, hit: bool) -> ${carrier} { if (hit) { return x; } return other; }`,
  );
  return lookups.reduce(
    (other, { site, values, hit }) => `${choose}(${other}, ${readItems(site, values)(0)}, ${hit})`,
    `${carrier}()`,
  );
}

/** What follows the name of a function that gives a table's item by its index. */
export function tableReader(program: Program, table: TableShape): string {
  const site = singleSite(program, 'index');
  const item = found(program, table.type, lookUp(site, table, 'index', 'true'));
  return `(index: u32) -> ${table.type.wgsl.type} {\n${site.body}\n  return ${item};\n}`;
}

/** The word that starts at `start`, among `length` bytes of which `byteAt` says where each lies. */
function wordOfBytes(start: number, length: number, byteAt: (byte: number) => [word: string, byte: number]): string {
  const runs: { word: string; from: number; to: number; count: number }[] = [];
  for (let to = 0; to < 4 && start + to < length; to++) {
    const [word, from] = byteAt(start + to);
    const last = runs.at(-1);
    if (last?.word === word && last.from + last.count === from) last.count++;
    else runs.push({ word, from, to, count: 1 });
  }
  const terms = runs.map(({ word, from, to, count }) =>
    count === 4 ? word : `(((${word} >> ${8 * from}u) & ${256 ** count - 1}u) << ${8 * to}u)`,
  );
  return `(${terms.join(' | ') || '0u'})`;
}

/** The words of a pack, from those of each of its items. */
export function joined(items: readonly Words[], size: number): Words {
  return (index) =>
    wordOfBytes(4 * index, items.length * size, (byte) => {
      const words = items[Math.floor(byte / size)] as Words;
      return [words((byte % size) >> 2), (byte % size) & 3];
    });
}

/** The words of one item, from those of its pack. */
export function wordsOfItem(words: Words, size: number, item: number): Words {
  const start = item * size;
  return (index) => wordOfBytes(4 * index, size, (byte) => [words((start + byte) >> 2), (start + byte) & 3]);
}
