import { lookBack, walkOfValues } from '../../block/look-back.js';
import type { Tiling } from '../../block/packs.js';
import { runningTotals } from '../../block/running.js';
import { tileScan } from '../../block/tile-scan.js';
import { runValues, valueAt, type Values } from '../../block/values.js';
import { type Part, part, verbatim } from '../../codegen/part.js';
import type { Program } from '../../codegen/program.js';
import type { ConstantOperand, MonoidShape } from '../../codegen/shape.js';
import { fieldWords, fromWords, toWords } from '../../elements/words.js';
import { deciding } from '../select/decider.js';
import { type Frame, framing } from '../select/frame.js';
import amongScans from './among-scans.wgsl';
import source from './by-key.wgsl';
import { notedTotals } from './steps.js';
import ofValues from './values.wgsl';

export interface ByKeyShape {
  /** Its last column has the values. */
  readonly frame: Frame;
  readonly tiling: Tiling;
  /** The tiles that one round of the look-back polls, and the heads for each thread that a reduce gathers at a time. */
  readonly window: number;
  readonly slots: number;
  /** Whether a reduce keeps each item's running total for its second sweep, or works it out again. */
  readonly holdsTotals: boolean;
  /** Whether a scan may store long packs through workgroup memory. */
  readonly stages: boolean;
  readonly monoid: MonoidShape;
  readonly exclusive: boolean;
  readonly initial: ConstantOperand | undefined;
  /** Absent if the tiles look back. */
  readonly step: 'totals' | 'results' | undefined;
}

/** A partition's header has the total of the open run, after what a select leaves there. */
function carriedRun({ frame, monoid: { carrier } }: ByKeyShape): Part {
  const first = 1 + fieldWords(frame.decider.type).length;
  const total = frame.continues ? fromWords(carrier, (word) => `header_word(${first + word}u)`) : 'no_items()';
  const stores = toWords(carrier, 'run.f1').map((bits, word) => `leave_header_word(${first + word}u, ${bits});`);
  return verbatim(`fn carried_run() -> Value { return Value(carried_count(), ${total}); }
fn leave_run(run: Value) { ${frame.keptCount ? '' : stores.join(' ')} }`);
}

/** `tell_total`, `before_tile` and `tell_inclusive`. */
function amongTiles({ frame, step }: ByKeyShape, values: Values, reduces: boolean): Part {
  if (!step && !reduces && frame.states) return part(amongScans);
  const [tell, before] = {
    whole: ['post_total(tile, total);', 'total_before(tile)'],
    totals: ['note_total(tile, total);', 'identity()'],
    results: ['', 'noted_total(tile)'],
  }[step ?? 'whole'];
  return verbatim(
    `fn tell_total(tile: u32, total: Value) { ${tell} }
fn before_tile(tile: u32) -> Value { return ${before}; }
fn tell_inclusive(tile: u32, before: Value, total: Value) { ${step ? '' : 'post_inclusive(tile, before, total);'} }`,
    ...(step ? [notedTotals(values)] : []),
  );
}

/** `values_of` and `total_of`. */
export function packValues({ tiling, monoid, holdsTotals }: ByKeyShape): Part {
  return part(ofValues, {
    constants: { PACK: tiling.items, HOLDS_TOTALS: holdsTotals, TAKES_ANY_BITS: monoid.combine.total },
  });
}

/** The kernel around `total_of` and a second sweep, `write_results`. */
export function byKey(program: Program, shape: ByKeyShape, writing: Part): Part {
  const { frame, tiling, window, monoid, step } = shape;
  const { groups, states } = frame;
  const { input = frame.decider, side } = frame.columns.at(-1) as Frame['columns'][number];
  const values = runValues(program, monoid, groups);
  return part(source, {
    constants: {
      ROUNDS: tiling.rounds,
      ONLY_TOTALS: step === 'totals',
      REDUCES: side === 'runs',
      ADDS_CARRY: frame.continues && step !== 'results',
    },
    needs: [
      runningTotals(shape),
      framing(program, frame),
      deciding(program, frame, tiling.items).complete(),
      tileScan(program, { tiling, monoid, input }, values),
      // by-key.wgsl has `recompute` itself.
      lookBack(walkOfValues, { groups, values, states, window, recompute: verbatim('') }),
      valueAt(program, 'value_at', monoid, input),
      carriedRun(shape),
      amongTiles(shape, values, side === 'runs'),
      writing,
    ],
  });
}
