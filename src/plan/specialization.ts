import type { Benchmark, Meta } from '../api/benchmark.js';
import { type Axis, labelOf, type Point, pointsOf } from '../api/matrix.js';
import { requireKnownMembers } from '../api/members.js';
import type { Params } from '../api/params.js';
import { checkMeta, idOf, isInFull, nameOf, tellApart } from '../results/names.js';
import type { Queued } from './registration.js';

/** One benchmark at one point of its matrix. */
export interface Specialization {
  readonly id: string;
  readonly name: string;
  readonly meta: Meta;
  readonly plugin: string;
  readonly benchmark: Benchmark;
  /** The axes of its matrix, with their values after `--axis` and their `ct` or `io` marks. */
  readonly axes: readonly Axis[];
  readonly point: Point;
  /** Its input size, in a run that has several. */
  readonly size?: number;
}

/** Builds a plugin's specializations. Throws on bad meta and on ids that come twice. */
export function specialize(plugin: string, queued: readonly Queued[], sizes: readonly number[]): Specialization[] {
  const rows: (Omit<Specialization, 'id' | 'name'> & { from: Queued })[] = [];
  for (const from of queued) {
    for (const { axes, filters } of from.products) {
      for (const point of pointsOf({ axes, filters })) {
        const benchmark = asBenchmark(from.make(point));
        for (const { meta, size } of withSizes(checkMeta(benchmark.meta()), sizes)) {
          rows.push({ meta, size, plugin, benchmark, axes, point, from });
        }
      }
    }
  }
  const byId = new Map<string, Specialization & { from: Queued }>();
  for (const { row, id, inFull } of tellApart(rows, idOf)) {
    // Only parameters set a name apart from the end of its id, and spelling it is most of a listing's own time.
    const name =
      (row.meta.cfg ?? 'default') === 'default' ? id.slice(row.meta.algo.length + 1) : nameOf(row.meta, inFull);
    const twin = byId.get(id);
    if (twin) checkTwins(id, twin.point, row.point, twin.from === row.from);
    else byId.set(id, Object.assign(row, { id, name }));
  }
  return [...byId.values()];
}

/** The same row as it is named under tuned parameters. Its id stays. */
export function withParams<T extends Specialization>(specialization: T, params: Params | undefined): T {
  if (!params || Object.keys(params).length === 0) return specialization;
  const meta = checkMeta({ ...specialization.meta, cfg: { ...params } });
  return { ...specialization, meta, name: nameOf(meta, isInFull(specialization)) };
}

function asBenchmark(value: Partial<Benchmark> | undefined): Benchmark {
  const isObject = typeof value === 'object' && value !== null;
  if (isObject) requireKnownMembers(value, ['meta', 'run', 'compileAhead', 'tuning'], 'a benchmark');
  if (typeof value?.meta !== 'function' || typeof value.run !== 'function') {
    throw new Error('A benchmark must be an object with the methods meta() and run(state).');
  }
  const { tuning } = value;
  if (tuning && typeof tuning === 'object') {
    requireKnownMembers(tuning, ['ranges', 'sharesSetUp', 'start', 'allow'], "a benchmark's tuning");
  }
  return value as Benchmark;
}

function withSizes(meta: Meta, sizes: readonly number[]): { meta: Meta; size?: number }[] {
  if (sizes.length < 2) return [{ meta }];
  if ('size' in meta) throw new Error('Its meta has the key "size", which a --size list needs. Give one size.');
  return sizes.map((size) => ({ meta: checkMeta({ ...meta, size }), size }));
}

function checkTwins(id: string, a: Point, b: Point, sameMatrix: boolean): void {
  const label = (point: Point, axis: string): string => (point[axis] === undefined ? 'none' : labelOf(point[axis]));
  const differing = Object.keys({ ...a, ...b }).filter((axis) => label(a, axis) !== label(b, axis));
  // --axis can make two parts of a concatenated matrix equal. That is one point, not a duplicate.
  if (differing.length === 0 && sameMatrix) return;
  const axes = differing.map((axis) => `"${axis}" (${label(a, axis)} and ${label(b, axis)})`).join(' and ');
  const fix = axes ? `They differ in the axis ${axes}, which meta() must show.` : 'Give them different meta.';
  throw new Error(`Two benchmarks have the id "${id}". ${fix}`);
}
