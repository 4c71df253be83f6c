import { record, type Recorder, widestAccess } from '../buffers.js';
import { checkConfig, type Config, mostThreads, withDefaults } from '../config.js';
import { Program, recordPass } from '../kernel/program.js';
import { sourceOf } from '../kernel/read.js';
import { Body, Fetch } from '../kernel/site.js';
import { constants } from '../kernel/template.js';
import { writeItems } from '../kernel/write.js';
import { splitAtChunks } from '../ranges.js';
import { deviceLeaves, readAccesses, type Sequence, writeAccesses } from '../sequence.js';
import kernel from './transform.wgsl';

const MOST_PACK_BYTES = 256;

/** Assigns `count` items of `input` to `output`, with one fused dispatch for each stretch between chunk edges. */
export function assignOnDevice(
  device: GPUDevice,
  recorder: Recorder | undefined,
  [input, output]: readonly [Sequence, Sequence],
  count: number,
  config?: Config,
): void {
  // A second pack in flight hides the arithmetic on single bytes, and keeps up where a predicate lets few writes pass.
  const defaults = { bs: 256, ppt: output.type.size === 1 || output.kind === 'predicate' ? 2 : 1 };
  const { bs, ppt } = withDefaults('transform', defaults, config);
  const fits = bs >= 1 && bs <= mostThreads(device.limits) && ppt >= 1;
  checkConfig(
    'transform',
    { bs, ppt },
    fits ? undefined : `bs is from 1 to ${mostThreads(device.limits)}, and ppt from 1`,
  );

  const accesses = [...readAccesses(input), ...writeAccesses(output)];
  const leaves = deviceLeaves(accesses);
  // The output that needs the most items to fill a 16-byte store sets the size and the phase of the packs.
  const [pacer] = deviceLeaves(accesses.filter(({ writes }) => writes)).sort(
    (a, b) => widestAccess(a.type.size) - widestAccess(b.type.size),
  );
  if (!pacer) return;
  const largest = Math.max(...leaves.map(({ type }) => type.size));
  let items = 16 / widestAccess(pacer.type.size);
  while (items > 1 && items * largest > MOST_PACK_BYTES) items /= 2;

  const dispatches = splitAtChunks(leaves, count, Infinity).map((range) => {
    const lead = ((pacer.index + range.start) % pacer.vector.chunkLength) % items;
    const [program, body, fetch] = [new Program(device), new Body(), new Fetch('input')];
    const site = { program, body, fetch, items, pack: 'pack', coverage: { ...range, lead } };
    program.parameter(lead, 'lead');
    program.parameter(lead + range.count, 'end');
    writeItems(site, output, sourceOf(site, input), 'in_range');
    program.add(
      constants({ THREADS: bs, PACKS: ppt, PACK: items }),
      String(fetch),
      `fn output_store(loaded: input_Loaded, pack: u32, in_range: u32) {\n${body}\n}`,
      kernel,
    );
    return [program, Math.ceil((lead + range.count) / (items * bs * ppt))] as const;
  });
  record(device, recorder, (encoder) => recordPass(encoder, dispatches));
}
