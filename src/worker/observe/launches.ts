import { patch } from '../guards/patch.js';
import { entriesOf, type GroupEntry, type Pipeline } from './registry.js';

export interface Bound extends GroupEntry {
  readonly group: number;
}

/** A dispatch or a draw. */
export interface Launch {
  readonly method: string;
  readonly pipeline: Pipeline | undefined;
  /** Those that were open, the outermost first. */
  readonly debugGroups: readonly string[];
  /** The buffers and textures of every bind group that was set. */
  readonly bindings: readonly Bound[];
  /** Its arguments that are numbers: of workgroups, vertices or instances, and where they start. */
  readonly counts: readonly number[];
  /** Of a dispatch that is not indirect. */
  readonly workgroups?: readonly [x: number, y: number, z: number];
}

const LAUNCHES = [
  'dispatchWorkgroups',
  'dispatchWorkgroupsIndirect',
  'draw',
  'drawIndexed',
  'drawIndirect',
  'drawIndexedIndirect',
];

const bundles = new WeakMap<GPURenderBundle, readonly Launch[]>();

/** Calls `listener` after each use of a method, if the object has that method. It gives the undoing. */
export function after<Args extends unknown[], Result>(
  target: object,
  name: string,
  listener: (args: Args, result: Result) => unknown,
): () => void {
  if (!(name in target)) return () => {};
  return patch(target as Record<string, (...args: Args) => Result>, name, (method) => (...args) => {
    const result = method(...args);
    listener(args, result);
    return result;
  });
}

/** The list that it gives stays up to date. */
export function followDebugGroups(target: GPUDebugCommandsMixin, outer: readonly string[] = []): readonly string[] {
  const open = [...outer];
  after(target, 'pushDebugGroup', ([label]: [string]) => open.push(label));
  after(target, 'popDebugGroup', () => open.pop());
  return open;
}

function boundBy(group: number, set: GPUBindGroup | null, offsets: Iterable<number> = [], start = 0): Bound[] {
  const added = [...offsets].slice(start);
  return (set ? entriesOf(set) : []).map((entry) =>
    entry.dynamic === undefined
      ? { ...entry, group }
      : { ...entry, group, offset: (entry.offset ?? 0) + (added[entry.dynamic] ?? 0) },
  );
}

/** The list that it gives grows with each dispatch or draw. */
export function followLaunches(
  pass: GPUComputePassEncoder | GPURenderPassEncoder | GPURenderBundleEncoder,
  outerGroups?: readonly string[],
): readonly Launch[] {
  const launches: Launch[] = [];
  const debugGroups = followDebugGroups(pass, outerGroups);
  const groups: Bound[][] = [];
  let pipeline: Pipeline | undefined;
  after(pass, 'setPipeline', ([set]: [Pipeline]) => (pipeline = set));
  after(pass, 'setBindGroup', (args: Parameters<typeof boundBy>) => (groups[args[0]] = boundBy(...args)));
  after(pass, 'executeBundles', ([executed]: [Iterable<GPURenderBundle>]) => {
    for (const bundle of executed) for (const launch of bundles.get(bundle) ?? []) launches.push(launch);
  });
  for (const method of LAUNCHES) {
    after(pass, method, (args: number[]) => {
      const [x = 1, y = 1, z = 1] = args;
      const workgroups = method === 'dispatchWorkgroups' ? ([x, y, z] as const) : undefined;
      const counts = workgroups ?? args.filter((arg) => typeof arg === 'number');
      launches.push({ method, pipeline, debugGroups: [...debugGroups], bindings: groups.flat(), counts, workgroups });
    });
  }
  return launches;
}

/** A bundle is recorded long before the call that runs it. It gives the undoing. */
export function watchBundles(device: GPUDevice): () => void {
  return after(device, 'createRenderBundleEncoder', (_, encoder: GPURenderBundleEncoder) => {
    const launches = followLaunches(encoder);
    after(encoder, 'finish', (_, bundle: GPURenderBundle) => bundles.set(bundle, launches));
  });
}
