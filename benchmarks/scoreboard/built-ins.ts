// The built-in plugins' rows, in a form that can be varied.
import { type Benchmark, type ElementType, type Matrix, MiB, type Registry, type State } from 'primbench';
import adjacentDifference from '../../plugins/device-adjacent-difference/index.js';
import binarySearch from '../../plugins/device-binary-search/index.js';
import gather from '../../plugins/device-gather/index.js';
import histogram from '../../plugins/device-histogram/index.js';
import mergeSort from '../../plugins/device-merge-sort/index.js';
import merge from '../../plugins/device-merge/index.js';
import partition from '../../plugins/device-partition/index.js';
import sort from '../../plugins/device-radix-sort/index.js';
import reduceByKey from '../../plugins/device-reduce-by-key/index.js';
import reduce from '../../plugins/device-reduce/index.js';
import runLengthEncode from '../../plugins/device-run-length-encode/index.js';
import scanByKey from '../../plugins/device-scan-by-key/index.js';
import scan from '../../plugins/device-scan/index.js';
import segmentedReduce from '../../plugins/device-segmented-reduce/index.js';
import segmentedSort from '../../plugins/device-segmented-sort/index.js';
import select from '../../plugins/device-select/index.js';
import topK from '../../plugins/device-topk/index.js';
import fill from '../../plugins/fill/index.js';
import transform from '../../plugins/predicate-iterator/index.js';

const BY_KEY = [runLengthEncode, reduceByKey, scanByKey];
const PLUGINS = [
  select,
  partition,
  scan,
  reduce,
  ...BY_KEY,
  segmentedReduce,
  histogram,
  sort,
  fill,
  transform,
  gather,
  merge,
  mergeSort,
  topK,
  binarySearch,
  adjacentDifference,
  segmentedSort,
];

export type Point = Readonly<Record<string, unknown>>;

export interface BuiltIn {
  readonly point: Point;
  /** The benchmark, with other values for some axes. */
  readonly make: (changes?: Point) => Benchmark;
  readonly defaultSize: number;
  /** The bytes of the type that says most about its speed. */
  readonly width: number;
  /** The bytes of the size that make one item. */
  readonly itemBytes: number;
}

/** The same state with another size. It reads the parameters no sooner than the benchmark does. */
export const withSize = (state: State, size: number): State => Object.create(state, { size: { value: size } }) as State;

export async function builtIns(): Promise<BuiltIn[]> {
  const rows: BuiltIn[] = [];
  for (const plugin of PLUGINS) {
    function queueEach<P>(points: Matrix<P>, make: (point: P) => Benchmark): void {
      for (const point of points) {
        const { data_type, key_type, value_type, type } = point as Record<string, ElementType | undefined>;
        const main = (BY_KEY.includes(plugin) && value_type) || data_type || key_type || value_type || type;
        const width = (main as ElementType).size;
        rows.push({
          point: point as Point,
          make: (changes) => make({ ...point, ...changes }),
          defaultSize: plugin.settings?.size ?? 128 * MiB,
          width,
          itemBytes: width + (plugin === reduceByKey ? (key_type as ElementType).size : 0),
        });
      }
    }
    const registry: Omit<Registry, 'queue'> = { queueEach, option: <T>(_: string, usual: T) => usual };
    await plugin.register(registry as Registry);
  }
  return rows;
}
