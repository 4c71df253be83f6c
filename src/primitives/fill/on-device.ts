import { record, type Recorder } from '../buffers.js';
import { checkConfig, type Config, type ConfigSpace, mostThreads, withDefaults } from '../config.js';
import { HostVector } from '../host-vector.js';
import { Program, recordPass } from '../kernel/program.js';
import { unitOfWords, unitType } from '../kernel/span.js';
import { constants } from '../kernel/template.js';
import { splitAtChunks } from '../ranges.js';
import type { DeviceLeaf } from '../sequence.js';
import kernel from './fill.wgsl';
import { defaultsFor, usual } from './tables.js';

function problemWith({ alg, tpb, unrl, ipt, vsp2 }: typeof usual, limits?: GPUSupportedLimits): string | undefined {
  if (alg > 1 || vsp2 < 1 || vsp2 > 2) return 'alg is 0 or 1, and vsp2 is 1 or 2';
  if (tpb < 1 || unrl < 1 || ipt < 1) return 'tpb, unrl and ipt are at least 1';
  if (limits && tpb > mostThreads(limits)) return `the device allows ${mostThreads(limits)} threads`;
  return undefined;
}

/** What `fill` can be tuned over. The parameters that an algorithm ignores stay at their least value. */
export const fillTuning: ConfigSpace = {
  ranges: kernel,
  allow(config, limits) {
    const full = withDefaults('fill', usual, config);
    return !problemWith(full, limits) && (full.alg === 0 ? full.unrl === 1 && full.vsp2 === 1 : full.ipt === 1);
  },
};

/** Fills a vector whose elements divide 16 bytes, so that every 16 bytes of it get the same pattern. */
export function fillOnDevice(
  recorder: Recorder | undefined,
  leaf: DeviceLeaf,
  count: number,
  value: unknown,
  config?: Config,
): void {
  const { type, vector } = leaf;
  const full = withDefaults('fill', defaultsFor(vector.device, count * type.size), config);
  checkConfig('fill', full, problemWith(full, vector.device.limits));
  const [width, stores] = full.alg === 0 ? [4, full.ipt] : [4 << full.vsp2, full.unrl];
  const repeated = new HostVector(type, Array<unknown>(16 / type.size).fill(type.assign(value)));
  const unit = unitType(width);

  const dispatches = splitAtChunks([leaf], count, Infinity).map((range) => {
    const program = new Program(vector.device);
    const span = program.span(leaf, range);
    const begin = span.firstByte;
    const bytes = range.count * type.size;
    program.parameter(begin, 'begin');
    program.parameter(begin + bytes, 'end');
    const pattern = `vec4u(${Array.from(new Uint32Array(repeated.bytes.buffer), (word) => program.parameter(word))})`;
    const period = Math.max(1, type.size / width);
    const patternWord = (word: number): string => `${pattern}[unit % ${period}u * ${width / 4}u + ${word}u]`;
    program.add(
      constants({ THREADS: full.tpb, STORES: stores, WIDTH: width, WORDS: width / 4 }),
      `alias Unit = ${unit};`,
      `fn unit_of(words: array<u32, WORDS>) -> Unit { return ${unitOfWords(width, (word) => `words[${word}]`)}; }`,
      `fn pattern(unit: u32) -> Unit { return ${unitOfWords(width, patternWord)}; }`,
      `fn load(unit: u32) -> Unit { return ${span.load(width, 'unit')}; }`,
      `fn store(unit: u32, value: Unit) { ${span.store(width, 'unit', 'value')} }`,
      kernel,
    );
    return [program, Math.ceil(((begin % 128) + bytes) / (width * stores * full.tpb))] as const;
  });
  record(vector.device, recorder, (encoder) => recordPass(encoder, dispatches));
}
