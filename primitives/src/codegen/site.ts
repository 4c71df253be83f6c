// Kernels work on packs: the few consecutive items that a thread loads or stores at once.
import type { Words } from '../elements/words.js';
import { widestAccess } from '../vectors/buffers.js';
import type { Program } from './program.js';
import { type Span, unitType, wordOfUnit } from './span.js';

/** The statements of a generated function. */
export class Body {
  readonly #lines: string[] = [];

  add(statement: string): void {
    this.#lines.push(statement);
  }

  /** Names a value, so that its expression is written once. */
  let(expression: string): string {
    const name = `v${this.#lines.length}`;
    this.add(`let ${name} = ${expression};`);
    return name;
  }

  toString(): string {
    return this.#lines.map((line) => `  ${line}`).join('\n');
  }
}

/**
 * Gathers a pack's loads into `fn NAME_load(pack) -> NAME_Loaded`, apart from their use, so that a kernel can have
 * many packs in flight. Code that uses them sees the result as `loaded`.
 */
export class Fetch {
  readonly #loads = new Map<string, { member: string; width: number }>();

  constructor(readonly name: string) {}

  /** The registers that one loaded pack takes. */
  get words(): number {
    return [...this.#loads.values()].reduce((sum, { width }) => sum + width / 4, 0);
  }

  defer(load: string, width: number): string {
    const entry = this.#loads.get(load) ?? { member: `m${this.#loads.size}`, width };
    this.#loads.set(load, entry);
    return `loaded.${entry.member}`;
  }

  toString(): string {
    const members = [...this.#loads.values()].map(({ member, width }) => `${member}: ${unitType(width)}`);
    return `struct ${this.name}_Loaded { ${members.join(', ') || 'nothing: u32'} }
fn ${this.name}_load(pack: u32) -> ${this.name}_Loaded { return ${this.name}_Loaded(${[...this.#loads.keys()].join(', ')}); }`;
  }
}

/** A place in a kernel at which one pack is read or written. */
export interface Site {
  readonly program: Program;
  readonly body: Body;
  /** The items in a pack, and the WGSL for the pack's number. With a `fetch`, that is `pack`. */
  readonly items: number;
  readonly pack: string;
  /** A u32 with a bit for each item of the pack that lies in the range. Operators are kept from the others. */
  readonly real: string;
  readonly fetch?: Fetch;
}

/** A site of one item that is known to be real. */
export function singleSite(program: Program, position: string): Site {
  return { program, body: new Body(), items: 1, pack: position, real: '1u' };
}

export function byteAddress(site: Site, span: Span, packBytes: number): string {
  return `(${span.base(1)} + ${site.pack} * ${packBytes}u)`;
}

/** The number of a pack's `index`-th unit. */
export function unitNumber(site: Site, span: Span, packBytes: number, width: number, index: number): string {
  return `${span.base(width)} + ${site.pack} * ${packBytes / width}u + ${index}u`;
}

/** A pack's bytes, by the widest loads that its alignment allows. */
export function loadWords(site: Site, span: Span, packBytes: number): Words {
  const load = (width: number, unit: string): string => {
    const call = span.load(width, unit);
    return site.fetch?.defer(call, width) ?? call;
  };
  const width = widestAccess(span.alignment, packBytes);
  if (width >= 4) {
    const perUnit = width / 4;
    return (index) => {
      const unit = load(width, unitNumber(site, span, packBytes, width, Math.floor(index / perUnit)));
      return wordOfUnit(unit, width, index % perUnit);
    };
  }
  const address = byteAddress(site, span, packBytes);
  const covering = (index: number): string => load(4, `(${address} + ${4 * index}u) / 4u`);
  if (packBytes === width) return () => `(${covering(0)} >> (${address} % 4u * 8u))`;
  return (index) => `pb_funnel(${covering(index)}, ${covering(index + 1)}, ${address})`;
}
