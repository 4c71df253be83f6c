import type { ElementIterator } from '../../iterators/iterators.js';
import { countOf } from '../../iterators/ranges.js';
import * as signatures from '../../iterators/signatures.js';
import type { AlgorithmOptions } from '../../launch/options.js';
import { requireKind } from '../../support/argument-checks.js';
import { show } from '../../support/show.js';
import { checkHolds } from '../capacity.js';
import { dispatch, type On } from '../systems.js';
import { runTopK } from './run.js';

type Any = ElementIterator<unknown>;
type Input<T> = [first: ElementIterator<T>, last: ElementIterator<T>];

export interface TopKOptions extends AlgorithmOptions {
  /** Takes the top k of each row of this many items, with indices within the row. The last row may be shorter. */
  readonly rowLength?: number;
  /** Takes the least keys, and puts the least first. */
  readonly smallest?: boolean;
}

/** An entry has 31 bits for an index. */
const MOST_IN_ROW = 0x7fff_ffff;

function requireWhole(name: string, value: number, least: number): void {
  if (Number.isInteger(value) && value >= least) return;
  throw new RangeError(`'${name}' of topK is a whole number from ${least} up, not ${show(value)}.`);
}

/**
 * Writes the `k` greatest keys, the greatest first, and their distances from `first`. Of equal keys the earliest comes
 * first. Where there are fewer, the other results have the worst key and the index 2^32 - 1.
 */
export function topK<T>(
  ...args: On<[...Input<T>, k: number, keysOutput: Any, indicesOutput: Any, options?: TopKOptions]>
): void {
  dispatch(signatures.topK, args, (recorder, first, last, k, keysOutput, indicesOutput, options = {}) => {
    const count = countOf(first, last);
    const { rowLength, smallest = false } = options;
    requireWhole('k', k, 0);
    if (rowLength !== undefined) requireWhole('rowLength', rowLength, 1);
    requireKind('smallest', smallest, typeof smallest === 'boolean', 'true or false');
    if ('fields' in first.type.layout) {
      throw new TypeError(
        `A key is an integer or a float, not ${first.type.name}. ` +
          "Make one, as in transformIterator(items, { wgsl: 'x.z', result: f32 }).",
      );
    }
    const length = Math.min(rowLength ?? count, count);
    if (length > MOST_IN_ROW) throw new RangeError(`A row has at most ${MOST_IN_ROW} items. Give topK a rowLength.`);
    checkHolds('An index', indicesOutput.sequence, length - 1);
    const rows = rowLength ? Math.ceil(count / rowLength) : 1;
    const outputs = [keysOutput.sequence, indicesOutput.sequence] as const;
    runTopK(recorder, { input: first.sequence, count, rows, length, k, smallest, outputs }, options);
  });
}
