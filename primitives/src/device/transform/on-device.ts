import { itemCount } from '../../block/count.js';
import { type Part, part, verbatim } from '../../codegen/part.js';
import type { Program } from '../../codegen/program.js';
import { type Source, sourceOf } from '../../codegen/read.js';
import type { Limit, Operand } from '../../codegen/shape.js';
import { Body, Fetch, type Site } from '../../codegen/site.js';
import { writeItems } from '../../codegen/write.js';
import { deviceLeaves, readAccesses, writeAccesses } from '../../iterators/accesses.js';
import { alignedTo, itemsToFill, pacerOf, type Range, splitAtEdges } from '../../iterators/ranges.js';
import type { Sequence } from '../../iterators/sequence.js';
import { Arguments } from '../../launch/arguments.js';
import type { Call } from '../../launch/call.js';
import type { Generator } from '../../launch/kernels.js';
import type { Config } from '../../tuning/config.js';
import { transformConfig } from './config.js';
import source from './transform.wgsl';

export interface PackShape<Input> {
  readonly bs: number;
  readonly ppt: number;
  readonly items: number;
  readonly input: Input;
  readonly output: Operand;
  readonly limit: Limit | undefined;
}

/** The kernel that assigns each pack of the output what `sourceAt` gives. */
export function packWriting(program: Program, shape: PackShape<unknown>, sourceAt: (site: Site) => Source): Part {
  const { bs, ppt, items, output, limit } = shape;
  const site = { program, body: new Body(), fetch: new Fetch('input'), items, pack: 'pack', real: 'real' };
  writeItems(site, output, sourceAt(site));
  const moving = `${site.fetch}\nfn output_store(loaded: input_Loaded, pack: u32, real: u32) {\n${site.body}\n}`;
  // With one path for all packs, each of so many items would be checked before a user's operator gets it.
  const constants = { THREADS: bs, PACKS: ppt, PACK: items, SPARES_CHECKS: items > 8 && program.hasGuards };
  return part(source, { constants, needs: [verbatim(moving), itemCount(program, limit)] });
}

interface Writing {
  readonly output: Sequence;
  readonly count: number;
  /** What is read at the same positions. */
  readonly input?: Sequence;
  readonly config?: Config;
  readonly limit?: Sequence;
}

/** By one thread. Sixteen bytes at once are 5% slower. */
const MOST_GATHERED = 8;

/** One dispatch of such a kernel for each stretch between chunk edges. */
export function writePacks<Input>(
  call: Call,
  { input, output, count, config, limit }: Writing,
  kernel: Generator<PackShape<Input>>,
  inputOf: (args: Arguments, coverage: Range & { readonly lead: number }) => Input,
): void {
  const { bs, ppt } = transformConfig(call.traits, output, input, count, config);
  const accesses = writeAccesses(output, input && readAccesses(input));
  const leaves = deviceLeaves(accesses);
  const written = accesses.filter(({ writes }) => writes);
  if (written.length === 0) return;
  const pacer = pacerOf(deviceLeaves(written));
  // Through indices a thread writes one word or item, so that neighbours' stores are as close as their indices.
  let items = pacer ? itemsToFill(pacer.type, leaves) : Math.max(1, Math.floor(4 / output.type.size));
  if (input?.kind === 'permutation') items = Math.min(items, MOST_GATHERED);
  for (const range of splitAtEdges(leaves, count)) {
    const coverage = alignedTo(pacer, items, range);
    const args = new Arguments();
    args.parameter('lead', coverage.lead);
    const operands = { input: inputOf(args, coverage), output: args.output(output, coverage) };
    const shape = { bs, ppt, items, ...operands, limit: args.count(range, limit) };
    call.dispatch(kernel, args, shape, Math.ceil((coverage.lead + range.count) / (items * bs * ppt)));
  }
}

const transformKernel: Generator<PackShape<Operand>> = {
  name: 'transform',
  generate: (program, shape) => packWriting(program, shape, (site) => sourceOf(site, shape.input)),
};

/** Assigns `count` items of `input` to `output`, fused into one kernel. */
export function assignOnDevice(
  call: Call,
  [input, output]: readonly [Sequence, Sequence],
  count: number,
  config?: Config,
  limit?: Sequence,
): void {
  writePacks(call, { input, output, count, config, limit }, transformKernel, (args, coverage) =>
    args.operand(input, coverage),
  );
}
