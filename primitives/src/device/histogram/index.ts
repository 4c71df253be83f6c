// Histograms of one channel. A bin holds its lower edge but not its upper, and NaNs and items outside are not counted.
import type { ElementIterator } from '../../iterators/iterators.js';
import { countOf } from '../../iterators/ranges.js';
import * as signatures from '../../iterators/signatures.js';
import type { AlgorithmOptions } from '../../launch/options.js';
import { DeviceVector } from '../../vectors/device-vector.js';
import { HostVector } from '../../vectors/host-vector.js';
import { bindable } from '../begin.js';
import { dispatch, type On } from '../systems.js';
import { type Bound, scaleOf } from './bounds.js';
import { checkedEdges, type Edges } from './edges.js';
import { evenBinning } from './even.js';
import { rangeBinning } from './range.js';
import { checkHistogram, type Histogram, runHistogram } from './run.js';

type Ranges<T, Count> = [
  first: ElementIterator<T>,
  last: ElementIterator<T>,
  binsFirst: ElementIterator<Count>,
  binsLast: ElementIterator<Count>,
];

function histogramOf<T, Count>(...[first, last, binsFirst, binsLast]: Ranges<T, Count>): Histogram {
  const [count, bins] = [countOf(first, last), countOf(binsFirst, binsLast)];
  const histogram = { input: first.sequence, count, output: binsFirst.sequence, bins };
  checkHistogram(histogram);
  return histogram;
}

/** Counts the items in bins of equal width, from `lower` up to `upper`. */
export function histogramEven<T, Count>(
  ...args: On<[...Ranges<T, Count>, lower: Bound, upper: Bound, options?: AlgorithmOptions]>
): void {
  dispatch(signatures.histogramEven, args, (recorder, first, last, binsFirst, binsLast, lower, upper, options = {}) => {
    const histogram = histogramOf(first, last, binsFirst, binsLast);
    const scale = scaleOf(first.type, lower, upper, histogram.bins);
    runHistogram(recorder, histogram, options, () => evenBinning(first.type, scale, histogram.bins));
  });
}

/** Counts the items between rising edges, of which there is one more than bins. */
export function histogramRange<T, Count>(
  ...args: On<[...Ranges<T, Count>, edges: Edges, options?: AlgorithmOptions]>
): void {
  dispatch(signatures.histogramRange, args, (recorder, first, last, binsFirst, binsLast, given, options = {}) => {
    const histogram = histogramOf(first, last, binsFirst, binsLast);
    const { bins } = histogram;
    const edges = checkedEdges(first.type, given, bins);
    const isListed = edges instanceof HostVector;
    runHistogram(recorder, { ...histogram, edges: isListed ? undefined : edges }, options, (call) => {
      const onDevice = isListed ? new DeviceVector(call.device, edges.type, edges).begin().sequence : edges;
      return rangeBinning(call.traits, bindable(call, 'edges', onDevice, bins + 1), bins);
    });
  });
}
