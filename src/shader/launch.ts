import type { Binding, EntryPoint } from './declarations.js';
import { extentText, type Extents } from './extents.js';
import type { LineOf } from './lines.js';
import { at, Mistake } from './mistake.js';
import type { Shader } from './shader.js';
import { isAtomic, isLeaf, partsOf } from './types.js';

export interface Launch {
  readonly threads: readonly number[];
  readonly workgroupSize: readonly number[];
  readonly workgroups: readonly [x: number, y: number, z: number];
}

export const bindingsOf = ({ declared }: Shader, { accesses }: EntryPoint): Binding[] =>
  declared.bindings.filter(({ name }) => accesses.has(name));

export const writes = ({ accesses }: EntryPoint, { name, access }: Binding): boolean =>
  /write/.test(access) && accesses.get(name)?.isWritten === true;

/** Counters are written where the data says, so they tell nothing of the threads. */
export const hasCounters = (binding: Binding): boolean =>
  partsOf(binding).every(({ type, isInArray }) => !isLeaf(type) || !(isInArray || type.isArray) || isAtomic(type));

/** The last line above the entry point, or else the first. */
function threadsLine(shader: Shader, { name }: EntryPoint): LineOf<'THREADS'> | undefined {
  const lines = shader.all('THREADS');
  return lines.findLast(({ number }) => number <= shader.numberOf(name)) ?? lines[0];
}

/** The binding that has an item for each thread, unless a line says otherwise. */
export function leadOf(shader: Shader, entry: EntryPoint): Binding | undefined {
  if (threadsLine(shader, entry)) return undefined;
  const sized = bindingsOf(shader, entry).filter(({ name, kind }) => shader.measurable.has(name) && kind !== 'uniform');
  const plain = sized.filter((each) => each.kind === 'texture' || !hasCounters(each));
  return plain.find((each) => writes(entry, each)) ?? plain[0] ?? sized[0];
}

export function workgroupSizeOf(shader: Shader, entry: EntryPoint, { values }: Extents): number[] {
  return at(shader.placeOf(entry.name), () => {
    const size = values.ofWgsl(entry.workgroupSize);
    if (size.every((side) => side >= 1)) return size;
    throw new Error(`The workgroup size is ${extentText(size)}. Make it 1 or more.`);
  });
}

export function launchOf(shader: Shader, entry: EntryPoint, extents: Extents, limits: GPUSupportedLimits): Launch {
  const [line, lead] = [threadsLine(shader, entry), leadOf(shader, entry)];
  const workgroupSize = workgroupSizeOf(shader, entry, extents);
  const widest = limits.maxComputeInvocationsPerWorkgroup;
  if (workgroupSize.reduce((a, b) => a * b) > widest) {
    const problem = `A workgroup has ${extentText(workgroupSize)} threads, and this device allows at most ${widest}.`;
    throw new Mistake(shader.placeOf(entry.name), `${problem} Make it smaller.`);
  }
  return at(line?.place ?? shader.placeOf(entry.name), () => {
    const threads = line ? extents.values.of(line).map(Math.ceil) : lead ? extents.of(lead) : [1];
    if (threads.length > 3 || threads.some((side) => side < 1))
      throw new Error(`It launches ${extentText(threads)} threads. Give one to three numbers, each 1 or more.`);
    const [x = 1, y = 1, z = 1] = threads.map((side, axis) => Math.ceil(side / (workgroupSize[axis] ?? 1)));
    const most = limits.maxComputeWorkgroupsPerDimension;
    if (Math.max(x, y, z) <= most) return { threads, workgroupSize, workgroups: [x, y, z] };
    throw new Error(
      `${extentText(threads)} threads need ${Math.max(x, y, z)} workgroups in one dimension, and this device launches at most ${most}. ` +
        'Use a smaller length or --size, a larger workgroup, or two dimensions with // %THREADS% X, Y.',
    );
  });
}
