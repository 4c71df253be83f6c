// How a scan writes its results. Lanes that store long packs directly write far apart, which slows a scan by a third and more.
import type { Tiling } from '../block/packs.js';
import staged from '../block/staged-store.wgsl';
import { packStore } from '../block/tile-scan.js';
import { type Part, part, verbatim } from '../codegen/part.js';
import type { Program } from '../codegen/program.js';
import { type MonoidShape, type Operand, vectorsOf } from '../codegen/shape.js';
import { widestAccess } from '../vectors/buffers.js';
import { bytesInWorkgroup } from './tiling.js';

/** The most workgroup memory that a thread's results take. */
export const STAGED_BYTES = 36;

export interface Storing {
  readonly tiling: Tiling;
  readonly monoid: MonoidShape;
  /** Whether long packs may pass through workgroup memory. */
  readonly stages: boolean;
}

const DIRECTLY = `fn store_round(results: array<Total, PACK>, tile: u32, round: u32, end: u32) {
  let pack = pack_of(tile, round);
  store_pack(results, pack, real_in(pack, end));
}`;

/** `store_round(results, tile, round, end)`, which all threads call together. */
export function roundStore(program: Program, { monoid, tiling: { items }, stages }: Storing, output: Operand): Part {
  const unit = 16 / widestAccess(...vectorsOf(output).map(({ type }) => type.size));
  const [stores, bytes] = [items / unit, (items | 1) * bytesInWorkgroup(monoid.carrier)];
  const turns =
    stages && stores > 2 && [1, 2, 4, 8].find((each) => stores % each === 0 && bytes <= each * STAGED_BYTES);
  if (!turns) return verbatim(DIRECTLY, packStore(program, 'store_pack', monoid, output, items));
  const constants = { PACK: items, UNIT: unit, TURNS: turns, STORES: stores / turns };
  return part(staged, { constants, needs: [packStore(program, 'store_pack', monoid, output, unit)] });
}
