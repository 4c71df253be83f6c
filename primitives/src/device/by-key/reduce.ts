import { packStore } from '../../block/tile-scan.js';
import { lowered } from '../../block/values.js';
import { type Part, part, verbatim } from '../../codegen/part.js';
import type { Program } from '../../codegen/program.js';
import { readItems, type Source, sourceOf } from '../../codegen/read.js';
import { type Operand, vectorsOf } from '../../codegen/shape.js';
import { Body, Fetch, type Site } from '../../codegen/site.js';
import { writeItems } from '../../codegen/write.js';
import type { Generator } from '../../launch/kernels.js';
import { widestAccess } from '../../vectors/buffers.js';
import type { Frame } from '../select/frame.js';
import drain from './drain.wgsl';
import { byKey, type ByKeyShape, packValues } from './kernel.js';
import lengths from './lengths.wgsl';
import source from './reduce.wgsl';
import totals from './totals.wgsl';

/** `NAME_drain`, for so many `slots` a thread. `sourceAt` gives a pack's items, from those in the slot `pack` on. */
function draining(
  program: Program,
  name: string,
  output: Operand,
  slots: number,
  sourceAt: (site: Site) => Source,
): Part {
  function moving(kind: string, items: number): Part {
    const fetch = new Fetch(`${name}_${kind}`);
    const site = { program, body: new Body(), items, pack: 'destination', real: `${2 ** items - 1}u` };
    writeItems(site, output, sourceAt({ ...site, fetch }));
    return verbatim(`${fetch}
fn ${fetch.name}_store(loaded: ${fetch.name}_Loaded, pack: u32, destination: u32) {\n${site.body}\n}`);
  }
  const items = 4 / widestAccess(4, ...vectorsOf(output).map(({ type }) => type.size));
  const constants = { column_PACK: items, column_ROUNDS: Math.ceil(slots / items) };
  return part(drain, { column: name, constants, needs: [moving('pack', items), moving('one', 1)] });
}

/** The keys of heads are read again, from the cache. */
function keysAt(site: Site, keys: Operand): Source {
  const single = (item: number): Site => ({ ...site, items: 1, pack: `head_in(pack + ${item}u)` });
  if (site.items === 1) return sourceOf(single(0), keys);
  return { type: keys.type, items: () => (item) => readItems(single(item), keys)(0) };
}

/** `ofPacks` has `total_of`, `gather_totals` and `total_in`. */
function reducing(program: Program, shape: ByKeyShape, ofPacks: Part): Part {
  const { frame, monoid, tiling, slots } = shape;
  const [keys, values] = frame.columns as [Frame['columns'][number], Frame['columns'][number]];
  const writing = part(source, {
    constants: { ROUNDS: tiling.rounds, SLOTS_OF_THREAD: slots, ENDS_INPUT: frame.keptCount !== undefined },
    needs: [
      ofPacks,
      draining(program, 'keys', keys.output, slots, (site) => keysAt(site, frame.decider)),
      draining(program, 'totals', values.output, slots, (site) =>
        lowered(site, monoid, (item) => `total_in(pack + ${item}u)`),
      ),
      packStore(program, 'store_last', monoid, values.output, 1),
    ],
  });
  return byKey(program, shape, writing);
}

export const reduceByKeyKernel: Generator<ByKeyShape> = {
  name: 'reduce by key',
  generate(program, shape) {
    const { items } = shape.tiling;
    return reducing(
      program,
      shape,
      part(totals, { constants: { PACK: items, HOLDS_TOTALS: shape.holdsTotals }, needs: [packValues(shape)] }),
    );
  },
};

export const runLengthKernel: Generator<ByKeyShape> = {
  name: 'run-length encode',
  generate: (program, shape) => reducing(program, shape, part(lengths)),
};
