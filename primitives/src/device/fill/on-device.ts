import { itemCount } from '../../block/count.js';
import { part, verbatim } from '../../codegen/part.js';
import type { Limit, VectorOperand } from '../../codegen/shape.js';
import { unitOfWords, unitType } from '../../codegen/span.js';
import { wordsOf } from '../../elements/words.js';
import { splitAtEdges } from '../../iterators/ranges.js';
import type { DeviceLeaf } from '../../iterators/sequence.js';
import { Arguments, edgesOf } from '../../launch/arguments.js';
import type { Call } from '../../launch/call.js';
import type { Generator } from '../../launch/kernels.js';
import { checkConfig, type ConfigSpace, withDefaults } from '../../tuning/config.js';
import { hopperFill } from '../../tuning/fill.js';
import { mostThreads, type Traits } from '../../tuning/traits.js';
import source from './fill.wgsl';

export const usualFill = { alg: 1, tpb: 256, unrl: 1, ipt: 1, vsp2: 2 };

function problemWith({ alg, tpb, unrl, ipt, vsp2 }: typeof usualFill, threads = Infinity): string | undefined {
  if (alg > 1 || vsp2 < 1 || vsp2 > 2) return 'alg is 0 or 1, and vsp2 is 1 or 2';
  if (tpb < 1 || unrl < 1 || ipt < 1) return 'tpb, unrl and ipt are at least 1';
  return tpb > threads ? `the device allows ${threads} threads` : undefined;
}

function fillDefaults(traits: Traits, bytes: number): typeof usualFill {
  if (traits.mostThreads < usualFill.tpb) return { ...usualFill, tpb: traits.usualThreads };
  if (!traits.isHopper || bytes <= 2 ** 32) return usualFill;
  const tuned = withDefaults('fill', usualFill, hopperFill['beyond 4 GiB']);
  return problemWith(tuned, traits.mostThreads) ? usualFill : tuned;
}

/** What `fill` can be tuned over. The parameters that an algorithm ignores stay at their least value. */
export const fillTuning: ConfigSpace = {
  ranges: source,
  allow(config, limits) {
    const full = withDefaults('fill', usualFill, config);
    const problem = problemWith(full, limits && mostThreads(limits));
    return !problem && (full.alg === 0 ? full.unrl === 1 && full.vsp2 === 1 : full.ipt === 1);
  },
};

interface Shape {
  readonly threads: number;
  /** The bytes of a store, and the stores of a thread. */
  readonly width: number;
  readonly stores: number;
  readonly output: VectorOperand;
  /** The parameter with the pattern's first word. */
  readonly pattern: number;
  readonly limit: Limit | undefined;
}

const kernel: Generator<Shape> = {
  name: 'fill',
  generate(program, { threads, width, stores, output, pattern, limit }) {
    const span = program.span(output);
    const { size } = output.type;
    const words = `vec4u(${[0, 1, 2, 3].map((word) => program.word(pattern + (word % wordsOf(output.type))))})`;
    const period = Math.max(1, size / width);
    const patternWord = (word: number): string => `${words}[unit % ${period}u * ${width / 4}u + ${word}u]`;
    // No other thread writes a unit at an end, so bytes of the vector's own can be read and put back.
    const storePart =
      span.edges === 'own'
        ? `store(unit, (value & mask) | (${span.load(width, 'unit')} & ~mask));`
        : span.storeMasked(width, 'unit', 'mask', 'value');
    const units = verbatim(`alias Unit = ${unitType(width)};
fn first_byte() -> u32 { return ${span.base(1)}; }
fn unit_of(words: array<u32, WORDS>) -> Unit { return ${unitOfWords(width, (word) => `words[${word}]`)}; }
fn pattern(unit: u32) -> Unit { return ${unitOfWords(width, patternWord)}; }
fn store_part(unit: u32, mask: Unit, value: Unit) { ${storePart} }
fn store(unit: u32, value: Unit) { ${span.store(width, 'unit', 'value')} }`);
    const constants = {
      THREADS: threads,
      TURNS: threads > 1 ? 1 : 2,
      STORES: stores,
      WIDTH: width,
      WORDS: width / 4,
      SIZE: size,
    };
    return part(source, { constants, needs: [units, itemCount(program, limit)] });
  },
};

const repeated = /* @__PURE__ */ new DataView(/* @__PURE__ */ new ArrayBuffer(16));

/** Fills a vector whose elements divide 16 bytes, so that every 16 bytes of it get the same pattern. */
export function fillOnDevice(call: Call, leaf: DeviceLeaf, count: number, value: unknown): void {
  const { type } = leaf;
  const full = withDefaults('fill', fillDefaults(call.traits, count * type.size), call.options.config);
  checkConfig('fill', full, problemWith(full, call.traits.mostThreads));
  const offset = leaf.vector.placement?.offset ?? 0;
  const words = full.alg === 0 ? full.ipt : full.unrl << full.vsp2;
  const stored = type.from(type.assign(value));
  for (let at = 0; at < 16; at += 4) repeated.setUint32(at, 0);
  for (let at = 0; at < 16; at += type.size) type.write(repeated, at, stored);

  for (const range of splitAtEdges([leaf], count)) {
    const width = full.alg === 0 || edgesOf(leaf, range) === 'cut' ? 4 : 4 << full.vsp2;
    const args = new Arguments();
    const operand = args.operand(leaf, range) as VectorOperand;
    // This may move the output's binding, so it comes before the output is looked at.
    const limit = args.count(range, call.limit);
    const firstByte = (args.values[operand.word] ?? 0) * operand.alignment;
    args.values[operand.word] = firstByte;
    // The kernel copes with any start, so one shape serves all.
    const output = { ...operand, alignment: 1 };
    const pattern = args.parameters(
      ...[0, 4, 8, 12].slice(0, wordsOf(type)).map((at) => repeated.getUint32((at + 16 - (offset % 16)) % 16, true)),
    );
    const shape = { threads: full.tpb, width, stores: (4 * words) / width, output, pattern, limit };
    const bytes = (firstByte % 128) + range.count * type.size;
    call.dispatch(kernel, args, shape, Math.ceil(bytes / (4 * words * full.tpb)));
  }
}
