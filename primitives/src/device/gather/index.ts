// Copies through indices.
import { permuted } from '../../fusion/permuted.js';
import { readAccesses, writeAccesses } from '../../iterators/accesses.js';
import type { ElementIterator } from '../../iterators/iterators.js';
import { countOf, over } from '../../iterators/ranges.js';
import type { Sequence } from '../../iterators/sequence.js';
import * as signatures from '../../iterators/signatures.js';
import { tableOf } from '../../iterators/tables.js';
import { type Call, Rehearsal } from '../../launch/call.js';
import type { AlgorithmOptions } from '../../launch/options.js';
import type { Recorder } from '../../launch/recorder.js';
import { beginCall, checkCount, limitOf } from '../begin.js';
import { checkIndices } from '../capacity.js';
import { dispatch, type On } from '../systems.js';
import { assignOnHost } from '../transform/on-host.js';
import { gatherOnDevice } from './gather.js';
import { scatterOnDevice } from './scatter.js';

type Any = ElementIterator<unknown>;
type Range<T> = [first: ElementIterator<T>, last: ElementIterator<T>];

export interface ScatterOptions extends AlgorithmOptions {
  /** Of the items that share an index, the last is written. Otherwise it is any one of them. */
  readonly deterministic?: boolean;
}

interface Copy {
  readonly input: Sequence;
  readonly output: Sequence;
  readonly count: number;
  onDevice(call: Call): void;
}

function copy(label: string, recorder: Recorder | undefined, job: Copy, options: AlgorithmOptions): void {
  const { input, output, count } = job;
  const outputs = over(writeAccesses(output), count);
  const call = beginCall(label, [...over(readAccesses(input), count, 'exactly'), ...outputs], options);
  if (count === 0 || !outputs.some((extent) => extent.writes && extent.count > 0)) return;
  if (call) {
    job.onDevice(call);
    call.finish(recorder);
  } else if (!(recorder instanceof Rehearsal)) {
    assignOnHost([input, output], count, limitOf(options));
  }
}

/** Assigns `values[indices[i]]` to `output[i]`, or zero if there is no such value. Returns the end of the output. */
export function gather<Index extends number | bigint, T, Out>(
  ...args: On<[...indices: Range<Index>, ...values: Range<T>, output: ElementIterator<Out>, options?: AlgorithmOptions]>
): ElementIterator<Out> {
  return dispatch(signatures.gather, args, (recorder, first, last, valuesFirst, valuesLast, output, options = {}) => {
    const count = countOf(first, last);
    const table = tableOf(valuesFirst.sequence, countOf(valuesFirst, valuesLast));
    const onDevice = (call: Call): void =>
      gatherOnDevice(call, { table, indices: first.sequence, items: output.sequence, count }, options.config);
    const input = permuted(table, first.sequence);
    copy('gather', recorder, { input, output: output.sequence, count, onDevice }, options);
    return output.plus(count);
  });
}

/** Assigns each item to `output[indices[i]]`, if there is such an element. The others keep their values. */
export function scatter<T, Out>(
  ...args: On<[...input: Range<T>, indices: Any, ...output: Range<Out>, options?: ScatterOptions]>
): void {
  dispatch(signatures.scatter, args, (recorder, first, last, indices, outputFirst, outputLast, options = {}) => {
    const count = countOf(first, last);
    checkCount('scatter', count);
    checkIndices(first.sequence, outputFirst.sequence, count);
    const table = tableOf(outputFirst.sequence, countOf(outputFirst, outputLast));
    const onDevice = (call: Call): void =>
      scatterOnDevice(call, { table, indices: indices.sequence, items: first.sequence, count }, options);
    const output = permuted(table, indices.sequence);
    copy('scatter', recorder, { input: first.sequence, output, count, onDevice }, options);
  });
}
